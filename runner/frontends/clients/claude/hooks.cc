// Answers Claude Code's hooks.
#include "base/files.h"
#include "base/paths.h"
#include "classifier/intent/sentences.h"
#include "runner/frontends/clients/briefing.h"
#include "runner/frontends/clients/claude/claude.h"
#include "runner/frontends/clients/claude/folders.h"
#include "runner/frontends/clients/claude/messages.h"
#include "runner/frontends/clients/claude/slash_commands.h"
#include "runner/frontends/clients/claude/tools.h"
#include "runner/frontends/clients/placement.h"
#include "runner/frontends/clients/shared_paths.h"
#include "runner/frontends/clients/temporary_files.h"
#include "runner/frontends/clients/tool_gate.h"
#include "runner/records/approvals/tally.h"
#include "runner/settings/profile/added_walls.h"

namespace gatesh::clients::claude {
namespace {

constexpr const char* kLoosestMode = "loosest mode";
constexpr const char* kApprovedCall = "approved call";
constexpr std::string_view kQuestionTool = "AskUserQuestion";

// The client's own `default` asks about everything, but it is also where a session starts that gatesh should
// relieve of prompts. So only plan mode counts, and a switch down from a looser mode.
void follow_mode(std::string_view name, Conversation& conversation) {
  const Mode mode = mode_named(name == "dontAsk" ? "auto" : name).value_or(Mode::manual);
  std::string& noted = conversation.notes[kLoosestMode];
  const Mode loosest = std::max(mode, mode_named(noted).value_or(mode));
  noted = name_of(loosest);
  conversation.strictest = name == "plan" || mode < loosest ? std::optional{mode} : std::nullopt;
}

class Hook {
 public:
  Hook(Json input, const Environment& environment) : input_(std::move(input)), environment_{environment} {}

  Result<Json> answer() {
    if (id_.empty()) return Error{.cause = "the hook's input has no session_id"};
    // The person's words are kept even while a broken configuration stops every call.
    TRY_ASSIGN(places_, enter_hook_folder(environment_, text_at(input_, "cwd"), id_));
    if (event_ == "UserPromptSubmit") return hear_prompt();
    if (event_ == "SessionStart") return start_session();
    if (event_ == "PreToolUse") return before_call();
    if (event_ == "DirectoryAdded") return add_folder();
    if (event_ == "PostToolUse" && tool_ == kQuestionTool) {
      TRY(take_answers(member(member(input_, "tool_response"), "answers"), places_, id_));
      return Json{};
    }
    TRY(load());
    if (event_ == "PermissionRequest") return spare_prompt();
    if (event_ == "SessionEnd") TemporaryFiles{context_}.clear();
    if (event_ == "PostToolUse") {
      TRY_ASSIGN(const ToolCall call, read_call());
      TRY(after_tool(call, context_));
    }
    return Json{};
  }

 private:
  [[nodiscard]] Json reply(Json fields) const {
    fields["hookEventName"] = event_;
    return {{"hookSpecificOutput", std::move(fields)}};
  }

  [[nodiscard]] Json decide(std::string_view decision, std::string_view reason) const {
    return reply({{"permissionDecision", decision}, {"permissionDecisionReason", reason}});
  }

  Status load() {
    TRY_ASSIGN(context_, load_hook_context(environment_, "", id_));
    return {};
  }

  // The client falls back to plain bash without a word.
  [[nodiscard]] std::optional<std::string> fault_in_shell() const {
    const std::string shell{environment_.get("CLAUDE_CODE_SHELL")};
    const bool is_ours = real_path(absolute_path("/", shell)) == read_link("/proc/self/exe") ||
                         shell == program_folder(places_, false) + "/bin/bash" ||
                         shell == program_folder(places_, true) + "/bin/bash";
    if (is_ours && contains(shell, "bash") && ::access(shell.c_str(), X_OK) == 0) return std::nullopt;
    return concat("gatesh is not Claude Code's shell (CLAUDE_CODE_SHELL is ",
                  shell.empty() ? "not set" : printable(shell),
                  "), so no command is let run. The person can start it with `gatesh launch claude`, or see "
                  "`gatesh doctor`.");
  }

  // Task output and the client's own grep and find are outside the walls. So is its scratch folder, if it has
  // one.
  Status share_clients_paths() const {
    const std::string project{file_name(parent_path(transcript_))};
    if (project.empty() || project == "/") return {};
    const std::string outputs =
        concat(real_path(temporary_folder(environment_)), "/claude-", ::geteuid(), '/', project);
    const std::string scratch = concat(outputs, '/', id_, "/scratchpad");
    SharedPaths paths;
    // Anybody can have made that name in /tmp.
    const auto owner = make_folders(outputs) ? entry_info(std::string{parent_path(outputs)}) : std::nullopt;
    if (owner && owner->st_uid == ::geteuid() && real_path(outputs) == outputs) paths.read.push_back(outputs);
    if (!paths.read.empty() && is_folder(scratch) && real_path(scratch) == scratch)
      paths.write.push_back(scratch);
    if (const auto program = read_link(concat("/proc/", environment_.get("CLAUDE_PID"), "/exe"));
        program && contains(*program, "claude") && !is_within(*program, places_.workspace))
      paths.read.push_back(*program);
    return share_paths(places_, paths);
  }

  Result<Json> start_session() {
    TRY(share_clients_paths());
    if (text_at(input_, "source") != "compact")
      TRY(change_conversation(places_, id_, [](Conversation& conversation) {
        conversation.notes[kLoosestMode] = name_of(Mode::manual);
        conversation.strictest.reset();
      }));
    Strings faults = follow_added_folders(places_, id_, environment_);
    const Status loaded = load();
    if (!loaded)
      faults.push_back("gatesh: " + printable(loaded.error().text()));
    else
      std::ranges::move(describe_folders_left_out(context_), std::back_inserter(faults));
    for (const std::string& line : describe_idle_rules(context_.config))
      faults.push_back("gatesh: " + printable(line));
    if (const auto fault = fault_in_shell()) faults.push_back(*fault);
    Json answer = loaded ? reply({{"additionalContext", briefing_for(context_)}}) : Json{};
    if (!faults.empty()) answer["systemMessage"] = join(faults, "\n");
    return answer;
  }

  // The client's other source of these is a program that drives it.
  Result<Json> add_folder() {
    if (text_at(input_, "source") != "slash_command") return Json{};
    Strings faults = follow_added_folders(places_, id_, environment_, text_at(input_, "directory"));
    TRY(load());
    std::ranges::move(describe_folders_left_out(context_), std::back_inserter(faults));
    return faults.empty() ? Json{} : Json{{"systemMessage", join(faults, "\n")}};
  }

  // A subagent has a mode of its own, which is not the person's choice.
  Status note_mode() const {
    if (mode_.empty() || input_.contains("agent_id")) return {};
    TRY(change_conversation(places_, id_, [this](Conversation& conversation) {
      follow_mode(mode_, conversation);
      conversation.is_attended =
          mode_ != "dontAsk" && environment_.get("CLAUDE_CODE_SESSION_ATTENDED") != "0";
    }));
    return {};
  }

  Result<Json> hear_prompt() const {
    if (input_.contains("agent_id")) return Json{};
    TRY(note_mode());
    TRY(share_clients_paths());
    TRY_ASSIGN(const std::string news, take_prompt(text_at(input_, "prompt"), transcript_, places_, id_));
    Json answer = news.empty() ? Json{} : reply({{"additionalContext", news}});
    const std::string told = places_.state + "/told-of-language";
    if (intent::is_in_unread_language(text_at(input_, "prompt")) && !entry_info(told) &&
        replace_file(told, ""))
      answer["systemMessage"] =
          "gatesh reads English and Simplified Chinese. In another language, a request clears no block and a "
          "\"don't\" "
          "stops nothing, unless `classifier.model` is set.";
    return answer;
  }

  // The client's notes and plans are the agent's to keep, in any mode.
  Result<ToolCall> read_call() {
    TRY_ASSIGN(ToolCall call, call_of(tool_, member(input_, "tool_input")));
    if (call.files.empty()) return call;
    const std::string path = agent_tools::resolve(call.files[0].path, context_.situation);
    call.keeps_skill_inert =
        is_one_of(tool_, {"Write", "Edit"}) && keeps_skill_inert(path, member(input_, "tool_input"));
    if (!call.files[0].path.ends_with(".md")) return call;
    const std::string own = real_path(own_folder(environment_));
    const std::string folder{parent_path(path)};
    if (folder == own + "/plans" ||
        (file_name(folder) == "memory" && parent_path(parent_path(folder)) == own + "/projects")) {
      context_.situation.walls.write.push_back(folder);
      context_.config.policy.mode = Mode::automatic;
    }
    return call;
  }

  [[nodiscard]] bool has_rules_for_tools() const {
    const Policy& policy = context_.config.policy;
    const auto is_for_tool = [](const Rule& rule) { return rule.kind == Rule::Kind::tool; };
    return std::ranges::any_of(policy.deny, is_for_tool) || std::ranges::any_of(policy.ask, is_for_tool);
  }

  [[nodiscard]] Json decide(const ToolDecision& ruling) const {
    return decide(ruling.kind == ToolDecision::Kind::allow    ? "allow"
                  : ruling.kind == ToolDecision::Kind::dialog ? "ask"
                                                              : "deny",
                  ruling.message);
  }

  Result<Json> before_call() {
    if (tool_.empty()) return Error{.cause = "the hook's input has no tool_name"};
    TRY(note_mode());
    TRY(settle_prompts(transcript_, places_, id_));
    if (is_scheduling_tool(tool_) && contains(to_line(member(input_, "tool_input")), "/add-dir "))
      return decide("deny", "gatesh: only the person can add a folder to the workspace.");
    if (tool_ == kQuestionTool && !member(member(input_, "tool_input"), "answers").empty())
      return decide("deny", "gatesh: only the person can answer a question.");
    TRY(note_tool(tool_, places_));
    TRY(load());
    const Dialog dialog = !context_.is_attended ? Dialog::none : Dialog::available;
    if (const auto command = command_of(tool_, member(input_, "tool_input"))) {
      if (const auto fault = fault_in_shell()) return decide("deny", *fault);
      TRY_ASSIGN(const ToolDecision ruling, before_command(*command, context_, dialog));
      return decide(ruling);
    }
    TRY_ASSIGN(const ToolCall call, read_call());
    if (!is_understood(call) && call.arguments.empty() && !has_rules_for_tools()) return Json{};
    TRY_ASSIGN(ToolDecision ruling, before_tool(call, context_, dialog));
    if (!is_known_tool(tool_))
      ruling.message += "\ngatesh does not know this tool, and went by its arguments.";
    // An allow rule is no permission to change files while planning: that is for the client to refuse.
    if (ruling.kind == ToolDecision::Kind::allow &&
        (!is_understood(call) || (mode_ == "plan" && changes_files(call))))
      return Json{};
    if (ruling.was_approved)
      TRY(change_conversation(places_, id_, [&call](Conversation& known) {
        known.notes[kApprovedCall] = digest(call.input, 32);
      }));
    Json answer = decide(ruling);
    if (!ruling.read_instead.empty()) {
      Json& changed = answer["hookSpecificOutput"]["updatedInput"] = member(input_, "tool_input");
      changed[path_member(tool_)] = ruling.read_instead;
    }
    return answer;
  }

  static bool changes_files(const ToolCall& call) {
    return std::ranges::any_of(call.files, &FileUse::changes);
  }

  // The client has doubts of its own about some calls that a hook has allowed, such as a job put in the
  // background.
  Result<Json> spare_prompt() {
    const auto command = command_of(tool_, member(input_, "tool_input"));
    if (mode_ == "plan" || (command && fault_in_shell())) return Json{};
    // The question may be another hook's. With nobody attending, those never get this far.
    if (context_.is_attended && has_other_hooks(places_, environment_)) return Json{};
    bool is_allowed = command && would_allow(*command, context_);
    if (!command) {
      TRY_ASSIGN(const ToolCall call, read_call());
      TRY(change_conversation(places_, id_, [&](Conversation& known) {
        const auto approved = known.notes.extract(kApprovedCall);
        is_allowed = approved && approved.mapped() == digest(call.input, 32);
      }));
      is_allowed = is_understood(call) && (is_allowed || would_allow(call, context_));
    }
    return is_allowed ? reply({{"decision", {{"behavior", "allow"}}}}) : Json{};
  }

  const Json input_;
  const Environment& environment_;
  const std::string event_ = text_at(input_, "hook_event_name");
  const std::string id_ = text_at(input_, "session_id");
  const std::string tool_ = text_at(input_, "tool_name");
  const std::string mode_ = text_at(input_, "permission_mode");
  const std::string transcript_ = text_at(input_, "transcript_path");
  Places places_;
  Context context_;
};

// With both installed the client runs two hooks, and an approval would be used up by one of them.
bool is_second_to_managed_hook(const Environment& environment) {
  const std::string managed = program_folder({}, true);
  return environment.get("CLAUDE_CODE_SHELL") == managed + "/bin/bash" &&
         std::string_view{program_invocation_name}.ends_with("/.local/lib/gatesh/gatesh") &&
         entry_info(managed + "/installed/claude.json");
}

}  // namespace

Result<int> answer_hook(std::string_view input, const Environment& environment) {
  if (is_second_to_managed_hook(environment)) return 0;
  TRY_ASSIGN(Json fields, parse_object(input, "the hook's input"));
  // Managed hooks also fire in the client that gatesh asks as its model. That prompt is not the person's.
  if (text_at(fields, "cwd") == "/" && environment.find("CLAUDE_CODE_SAFE_MODE") &&
      !fields.contains("tool_name"))
    return 0;
  TRY_ASSIGN(const Json answer, Hook{std::move(fields), environment}.answer());
  if (!answer.is_null()) TRY(write_all(STDOUT_FILENO, to_line(answer) + '\n'));
  return 0;
}

}  // namespace gatesh::clients::claude
