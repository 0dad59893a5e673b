#include "runner/frontends/clients/gemini/gemini.h"

#include <cctype>

#include "base/exit_status.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/settings_file.h"
#include "base/url.h"
#include "runner/frontends/clients/hook_event.h"
#include "runner/frontends/clients/installation.h"

namespace gatesh::clients::gemini {
namespace {

using How = FileUse::How;

constexpr FileTool kFileTools[] = {
    {"read_file", "Read", How::read, "file_path"}, {"write_file", "Write", How::rewrite, "file_path"},
    {"replace", "Edit", How::edit, "file_path"},   {"grep_search", "Grep", How::read, "dir_path"},
    {"glob", "Glob", How::list, "dir_path"},       {"list_directory", "Glob", How::list, "dir_path"}};
constexpr std::string_view kInertTools[] = {"write_todos",    "ask_user",          "save_memory",
                                            "activate_skill", "get_internal_docs", "enter_plan_mode",
                                            "exit_plan_mode"};
constexpr const char* kShellTool = "run_shell_command";
constexpr std::string_view kHookName = "gatesh";

// `-h` is on in any case. A bare `-c` would make Gemini CLI suspect every command once it has seen one in
// output.
constexpr std::string_view kBeforeText = " -hc -- ";

std::string settings_folder(const Installation& installation) {
  const std::string_view chosen = installation.environment.get("GEMINI_CLI_HOME");
  return join_path(chosen.starts_with('/') ? chosen : installation.places.home, ".gemini");
}

std::string before_conversation(const Installation& installation) {
  return shell_quote(installation.program) + " --conversation=";
}

std::string as_pattern(std::string_view text) {
  std::string pattern;
  for (const char letter : text)
    pattern += concat(has(std::string_view{"\\^$.|?*+()[]{}"}, letter) ? "\\" : "", letter);
  return pattern;
}

// At the lowest priority, so that any rule of the person's comes first; and not in plan mode.
std::string policy_text(const Installation& installation) {
  return concat(
      "# What gatesh runs, it has judged.\n[[rule]]\ntoolName = ", quoted_value(kShellTool),
      "\ncommandRegex = ",
      quoted_value(concat(as_pattern(before_conversation(installation)), "[0-9A-Za-z-]+", kBeforeText)),
      "\ndecision = \"allow\"\npriority = 0\nmodes = [\"default\", \"autoEdit\"]\n");
}

Result<std::vector<FileEdits>> wire(const Installation& installation) {
  // A failure blocks only with a status above 1 and something said.
  const Json handler{
      {"type", "command"},
      {"name", kHookName},
      {"command", concat(shell_quote(installation.program),
                         " hook gemini || { echo 'gatesh could not judge this' >&2; exit 2; }")},
      {"timeout", 600'000}};
  const Json group{{"hooks", Json::array({handler})}};
  Json hooks;
  for (const char* event : {"SessionStart", "BeforeAgent", "BeforeTool", "AfterTool"})
    hooks[event].push_back(group);
  hooks["AfterTool"][0]["matcher"] = "^(write_file|replace)$";
  const std::string folder = settings_folder(installation);
  return std::vector{
      own_file(folder + "/extensions/gatesh/gemini-extension.json",
               R"({"name": "gatesh", "version": "1.0.0"})"
               "\n"),
      own_file(folder + "/extensions/gatesh/hooks/hooks.json", to_line({{"hooks", hooks}}) + '\n'),
      own_file(folder + "/policies/gatesh.toml", policy_text(installation))};
}

Strings find_overrides(const Installation& installation) {
  const auto settings_in = [](const std::string& file) {
    return Json::parse(read_file(file).value_or(""), nullptr, false, true);
  };
  const std::string folder = settings_folder(installation);
  Strings faults;
  for (const std::string& file : Strings{"/etc/gemini-cli/settings.json", folder + "/settings.json",
                                         join_path(installation.places.folder, ".gemini/settings.json")}) {
    const Json settings = settings_in(file);
    const Json& hooks = member(settings, "hooksConfig");
    if (member(hooks, "enabled") == false || has(texts_at(hooks, "disabled"), kHookName))
      add_once(faults, file + " turns gatesh's hooks off; take that out of its `hooksConfig`");
  }
  const Json switches = settings_in(folder + "/extensions/extension-enablement.json");
  for (const std::string& scope : texts_at(member(switches, kHookName), "overrides"))
    if (scope.starts_with('!') && matches_wildcard(scope.substr(1), installation.places.folder + '/'))
      add_once(faults, "gatesh's extension is disabled; run `gemini extensions enable gatesh`");
  return faults;
}

// Gemini CLI adds the files that the person names with `@` to their words.
std::string persons_words(const std::string& prompt) {
  return prompt.substr(0, prompt.find("--- Content from referenced "));
}

// It decodes `%41` and drops NULs before it opens a path, so that would be another file than the one judged.
Status expect_literal_path(const std::string& path) {
  for (size_t at = 0; at < path.size(); ++at)
    if (path[at] == '\0' || (path[at] == '%' && at + 2 < path.size() && std::isxdigit(path[at + 1] & 0xff) &&
                             std::isxdigit(path[at + 2] & 0xff)))
      return Error{.cause = "Gemini CLI would not take this path as it is written: " + quoted_excerpt(path),
                   .remedy = "use a shell command for this file"};
  return {};
}

// Its addresses are the words of a prompt.
std::vector<ToolCall> fetch_calls(const Json& input) {
  std::string words = concat(text_at(input, "url"), ' ', text_at(input, "prompt"));
  std::ranges::replace_if(words, [](unsigned char letter) { return letter <= ' ' || letter > '~'; }, ' ');
  std::vector<ToolCall> calls;
  for (const std::string_view word : split(words, ' '))
    if (holds_url(word))
      calls.push_back({.tool = "WebFetch", .url = std::string{word}, .input = std::string{word}});
  return calls;
}

Result<std::vector<ToolCall>> read_tool_calls(const Json& hook, const Environment& environment) {
  const std::string name = text_at(hook, "tool_name");
  const Json& input = member(hook, "tool_input");
  if (const Json& server = member(hook, "mcp_context"); server.is_object())
    return std::vector{other_call(
        concat("mcp__", text_at(server, "server_name"), "__", text_at(server, "tool_name")), input)};
  if (name == "web_fetch") return fetch_calls(input);
  const FileTool* tool = find_file_tool(kFileTools, name);
  if (!tool) return std::vector{other_call(name, input, kInertTools)};
  ToolCall call = file_call(*tool, input, text_at(hook, "cwd"));
  TRY(expect_literal_path(call.files[0].path));
  // Plan mode keeps its notes in the client's own folder, unless a setting has moved them.
  const std::string_view plans = environment.get("GEMINI_PLANS_DIR");
  if (contains(plans, "/.gemini/tmp/") && is_within(real_path(call.files[0].path), real_path(plans)))
    return std::vector<ToolCall>{};
  return std::vector{std::move(call)};
}

Result<HookEvent> read_event(const Json& hook, const Environment& environment) {
  using Kind = HookEvent::Kind;
  HookEvent event = read_usual_event(hook, kClient.spelling);
  const std::string name = text_at(hook, "hook_event_name");
  const Json& input = member(hook, "tool_input");
  if (name == "BeforeAgent") {
    event.kind = Kind::message;
    event.text = persons_words(text_at(hook, "prompt"));
  } else if (event.kind == Kind::command) {
    event.folder = absolute_path(event.folder, text_at(input, "dir_path"));
  } else if (is_one_of(name, {"BeforeTool", "AfterTool"})) {
    event.kind = name == "BeforeTool" ? Kind::before_tool : Kind::after_tool;
    TRY_ASSIGN(event.calls, read_tool_calls(hook, environment));
  }
  return event;
}

// The path to give the tool, if it might not take its own for the file that was judged: it drops a leading
// `@`, and searches the project for a relative path that is missing.
std::string path_to_pin(const std::string& given, const ToolCall& call, const ToolDecision& ruling) {
  if (!ruling.read_instead.empty()) return ruling.read_instead;
  const FileUse& use = call.files.front();
  const bool is_plain = given.starts_with('/') || (!given.starts_with('@') && !has(given, ':') &&
                                                   (use.how >= How::rewrite || entry_info(use.path)));
  return is_plain ? "" : use.path;
}

Result<int> answer_hook(std::string_view text, const Environment& environment) {
  TRY_ASSIGN(const Json hook, parse_object(text, "the hook's input"));
  TRY_ASSIGN(const HookEvent event, read_event(hook, environment));
  TRY_ASSIGN(const ToolDecision ruling, rule_on(event, environment));
  if (ruling.kind != ToolDecision::Kind::allow)
    return print(to_line({{"decision", "deny"}, {"reason", ruling.message}}));

  Json input = member(hook, "tool_input");
  const FileTool* tool = find_file_tool(kFileTools, text_at(hook, "tool_name"));
  if (event.kind == HookEvent::Kind::command) {
    TRY_ASSIGN(const Installation installation, find_installation(environment, false));
    input["command"] = concat(before_conversation(installation), shell_quote(event.conversation), kBeforeText,
                              plainly_quoted(event.text));
  } else if (event.kind == HookEvent::Kind::before_tool && tool && !event.calls.empty() &&
             !event.calls[0].files.empty()) {
    if (const std::string path = path_to_pin(text_at(input, tool->path_key), event.calls[0], ruling);
        !path.empty())
      input[std::string{tool->path_key}] = path;
  }
  Json reply = Json::object();
  if (input != member(hook, "tool_input")) reply["tool_input"] = std::move(input);
  if (event.kind == HookEvent::Kind::message && !ruling.message.empty())
    reply["additionalContext"] = ruling.message;
  return print(to_line({{"hookSpecificOutput", reply}}));
}

}  // namespace

constexpr Client kClient{.name = "gemini",
                         .title = "Gemini CLI",
                         .wire = wire,
                         .answer_hook = answer_hook,
                         .find_overrides = find_overrides,
                         .spelling = {.before_tool = "BeforeTool", .shell_tool = kShellTool},
                         .add_folder_option = "--include-directories"};

}  // namespace gatesh::clients::gemini
