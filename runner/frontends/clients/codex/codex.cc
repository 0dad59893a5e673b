#include "runner/frontends/clients/codex/codex.h"

#include "base/exit_status.h"
#include "base/files.h"
#include "base/paths.h"
#include "runner/frontends/clients/hook_event.h"
#include "runner/frontends/clients/installation.h"
#include "runner/frontends/clients/patch.h"

namespace gatesh::clients::codex {
namespace {

struct HookedEvent {
  const char* name;
  std::string_view trusted_as;
  std::string_view matcher;
};

constexpr HookedEvent kEvents[] = {{"SessionStart", "session_start"},
                                   {"UserPromptSubmit", "user_prompt_submit"},
                                   {"PreToolUse", "pre_tool_use"},
                                   {"PostToolUse", "post_tool_use", "apply_patch"}};
constexpr off_t kTranscriptTail = off_t{1} << 20;
constexpr FileTool kViewImage{"view_image", "Read", FileUse::How::read, "path"};
constexpr std::string_view kInertTools[] = {"update_plan", "request_user_input"};

std::string settings_folder(const Installation& installation) {
  const std::string_view chosen = installation.environment.get("CODEX_HOME");
  // Codex spells the path in just this way in the keys under which hooks are trusted.
  if (!chosen.empty()) return real_path(absolute_path(installation.places.folder, chosen));
  const std::string_view home = installation.environment.get("HOME");
  return absolute_path(home.starts_with('/') ? home : installation.places.home, ".codex");
}

// Where the group is, or will be once it has been added.
size_t position_of(const Json& group, const Json& groups) {
  return groups.is_array() ? std::find(groups.begin(), groups.end(), group) - groups.begin() : 0;
}

// Codex skips, without a word, a hook whose digest the person has not accepted. Installing is their yes.
void add_hook(const HookedEvent& event, const Installation& installation, FileEdits& hooks,
              FileEdits& config) {
  const Json handler{{"type", "command"},
                     {"command", shell_quote(installation.program) + " hook codex"},
                     {"timeout", 600},
                     {"async", false},
                     {"onFailure", "block"}};
  Json group{{"hooks", Json::array({handler})}};
  if (!event.matcher.empty()) group["matcher"] = event.matcher;
  hooks.edits.push_back({SettingEdit::Kind::append, {"hooks", event.name}, to_line(group)});

  const Json present = parse_object(read_file(hooks.file).value_or(""), hooks.file).value_or({});
  const size_t position = position_of(group, member(member(present, "hooks"), event.name));
  group["event_name"] = event.trusted_as;
  config.edits.push_back(
      {.keys = {"hooks", "state", concat(hooks.file, ':', event.trusted_as, ':', position, ":0"),
                "trusted_hash"},
       .value = quoted_value("sha256:" + digest(to_line(group)))});
}

// `codex exec` is read-only unless told otherwise, and gatesh follows that. The person's own choice stays.
void allow_edits_by_default(FileEdits& config) {
  FileEdits trial{config.file, config.format, {{.keys = {"sandbox_mode"}, .value = R"("workspace-write")"}}};
  const SettingEdit wanted = trial.edits.front();
  const std::string text = read_file(config.file).value_or("");
  if (make_edits(text, trial) && !trial.edits.front().replaced && !contains(text, "default_permissions"))
    config.edits.push_back(wanted);
}

Result<std::vector<FileEdits>> wire(const Installation& installation) {
  const std::string folder = settings_folder(installation);
  FileEdits hooks{
      .file = folder + "/hooks.json", .may_have_comments = false, .may_have_byte_order_mark = false};
  FileEdits config{.file = folder + "/config.toml", .format = FileEdits::Format::toml};
  allow_edits_by_default(config);
  config.edits.push_back({.keys = {"features", "hooks"}, .value = "true"});
  for (const HookedEvent& event : kEvents) add_hook(event, installation, hooks, config);
  return std::vector{hooks, config,
                     own_file(folder + "/rules/gatesh.rules",
                              concat("# gatesh has a sandbox of its own. After `--` it takes no options.\n",
                                     "prefix_rule(pattern = [", quoted_value(installation.program),
                                     R"(, "-c", "--"], decision = "allow"))", '\n'))};
}

Result<ToolCall> read_tool_call(const std::string& name, const Json& input, const std::string& folder) {
  if (name == "apply_patch") return patch_call(text_at(input, "command"), folder);
  if (name == kViewImage.name) return file_call(kViewImage, input, folder);
  return other_call(name, input, kInertTools);
}

Result<HookEvent> read_event(const Json& hook) {
  using Kind = HookEvent::Kind;
  HookEvent event = read_usual_event(hook, kClient.spelling);
  const std::string name = text_at(hook, "hook_event_name");
  const std::string tool = text_at(hook, "tool_name");
  // A subagent's prompt was written by the agent.
  if (name == "UserPromptSubmit" && !hook.contains("agent_id")) {
    event.kind = Kind::message;
    event.text = text_at(hook, "prompt");
  } else if (event.kind == Kind::command) {
    // Codex applies such a patch itself, and calls the hook again for it.
    if (is_patch_command(event.text)) event.kind = Kind::start;
  } else if (is_one_of(name, {"PreToolUse", "PostToolUse"})) {
    event.kind = name == "PreToolUse" ? Kind::before_tool : Kind::after_tool;
    TRY_ASSIGN(ToolCall call, read_tool_call(tool, member(hook, "tool_input"), event.folder));
    event.calls.push_back(std::move(call));
  }
  return event;
}

// Only the transcript says so. At a turn's first call, that turn's settings are near its end.
bool is_turn_read_only(const std::string& transcript) {
  const UniqueFd file = open_file(transcript, O_RDONLY | O_NONBLOCK).value_or({});
  ::lseek(file.get(), -kTranscriptTail, SEEK_END);  // a shorter one is read from its start
  const std::string tail = read_all(file.get(), 2 * kTranscriptTail).value_or("");
  const std::string_view turn =
      std::string_view{tail}.substr(std::min(tail.rfind(R"("type":"turn_context")"), tail.size()));
  return contains(turn.substr(0, turn.find('\n')), R"("sandbox_policy":{"type":"read-only")");
}

// gatesh runs outside the sandbox that would keep Codex read-only, so it asks about any change instead.
Status follow_sandbox_mode(const Json& hook, const HookEvent& event, const Places& places) {
  if (hook.contains("agent_id")) return {};
  TRY(change_conversation(places, event.conversation, [&hook](Conversation& conversation) {
    const std::string turn = text_at(hook, "turn_id");
    if (std::exchange(conversation.notes["turn"], turn) == turn) return;
    conversation.strictest =
        is_turn_read_only(text_at(hook, "transcript_path")) ? std::optional{Mode::manual} : std::nullopt;
  }));
  return {};
}

Result<int> answer_hook(std::string_view input, const Environment& environment) {
  TRY_ASSIGN(const Json hook, parse_object(input, "the hook's input"));
  TRY_ASSIGN(const HookEvent event, read_event(hook));
  TRY_ASSIGN(const Installation installation, find_installation(environment, false));
  if (text_at(hook, "hook_event_name") == "PreToolUse")
    TRY(follow_sandbox_mode(hook, event, installation.places));
  TRY_ASSIGN(const ToolDecision ruling, rule_on(event, environment));
  Json reply;
  if (ruling.kind != ToolDecision::Kind::allow) {
    reply = {{"permissionDecision", "deny"}, {"permissionDecisionReason", ruling.message}};
  } else if (event.kind == HookEvent::Kind::command) {
    const std::string command =
        concat(shell_quote(installation.program), " -c -- ", plainly_quoted(event.text));
    reply = {{"permissionDecision", "allow"}, {"updatedInput", {{"command", command}}}};
  } else if (event.kind == HookEvent::Kind::message && !ruling.message.empty()) {
    reply = {{"additionalContext", ruling.message}};
  } else if (!ruling.read_instead.empty()) {
    reply = {{"permissionDecision", "allow"}, {"updatedInput", {{kViewImage.path_key, ruling.read_instead}}}};
  } else {
    return 0;  // a bare "allow" would count as the hook's failure
  }
  reply["hookEventName"] = text_at(hook, "hook_event_name");
  return print(to_line({{"hookSpecificOutput", reply}}));
}

Status prepare_launch(const Installation& /*installation*/, Strings& arguments,
                      Environment& /*environment*/) {
  arguments.insert(arguments.begin(), {"-c", "features.hooks=true"});
  return {};
}

}  // namespace

constexpr Client kClient{.name = "codex",
                         .title = "Codex CLI",
                         .wire = wire,
                         .answer_hook = answer_hook,
                         .prepare_launch = prepare_launch,
                         .add_folder_option = "--add-dir"};

}  // namespace gatesh::clients::codex
