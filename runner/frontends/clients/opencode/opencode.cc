#include "runner/frontends/clients/opencode/opencode.h"

#include <cctype>

#include "base/exit_status.h"
#include "base/files.h"
#include "base/paths.h"
#include "runner/frontends/clients/hook_event.h"
#include "runner/frontends/clients/opencode/plugin.h"
#include "runner/frontends/clients/patch.h"

namespace gatesh::clients::opencode {
namespace {

using How = FileUse::How;

constexpr FileTool kFileTools[] = {{"read", "Read", How::read, "filePath"},
                                   {"write", "Write", How::rewrite, "filePath"},
                                   {"edit", "Edit", How::edit, "filePath"},
                                   {"grep", "Grep", How::read, "path"},
                                   {"glob", "Glob", How::list, "path"}};
constexpr std::string_view kInertTools[] = {"todowrite", "todoread", "task", "question", "skill", "invalid"};

Result<std::vector<FileEdits>> wire(const Installation& installation) {
  const std::string_view chosen = installation.environment.get("XDG_CONFIG_HOME");
  const std::string folder = chosen.starts_with('/') ? join_path(chosen, "opencode")
                                                     : installation.places.home + "/.config/opencode";
  // The plugin sets the shell too. This one holds under `--pure`, which loads no plugin.
  const std::string commented = folder + "/opencode.jsonc";
  const FileEdits settings{.file = entry_info(commented) ? commented : folder + "/opencode.json",
                           .edits = {{.keys = {"shell"}, .value = quoted_value(installation.shell)}}};
  return std::vector{settings,
                     own_file(folder + "/plugins/gatesh.js",
                              concat("const program = ", quoted_value(installation.program),
                                     ";\nconst shell = ", quoted_value(installation.shell), ";\n", kPlugin))};
}

// `opencode run` puts quotes round an argument with a space in it, and a quoted request is no request.
std::string persons_words(const Json& hook) {
  std::string text = text_at(hook, "text");
  if (member(hook, "from_arguments") != true || text.size() < 2 || !text.starts_with('"') ||
      !text.ends_with('"'))
    return text;
  std::string bare;
  for (size_t at = 1; at + 1 < text.size(); ++at)
    if (text[at] != '\\' || text[at + 1] != '"') bare += text[at];
  return bare;
}

// A server's tool is called `SERVER_TOOL`, with `_` for any unusual letter.
std::string rule_name_of(const std::string& tool, const Strings& servers) {
  std::string server;
  for (std::string name : servers) {
    std::ranges::replace_if(
        name, [](unsigned char letter) { return !std::isalnum(letter) && letter != '-'; }, '_');
    if (tool.starts_with(name + '_') && name.size() > server.size()) server = name;
  }
  return server.empty() ? tool : concat("mcp__", server, "__", tool.substr(server.size() + 1));
}

Result<ToolCall> read_tool_call(const Json& hook, const std::string& folder) {
  const std::string name = text_at(hook, "tool");
  const Json& input = member(hook, "args");
  if (const FileTool* tool = find_file_tool(kFileTools, name)) return file_call(*tool, input, folder);
  if (name == "apply_patch") return patch_call(text_at(input, "patchText"), folder);
  if (name == "webfetch")
    return ToolCall{.tool = "WebFetch", .url = text_at(input, "url"), .input = to_line(input)};
  return other_call(rule_name_of(name, texts_at(hook, "servers")), input, kInertTools);
}

Result<HookEvent> read_event(const Json& hook) {
  using Kind = HookEvent::Kind;
  HookEvent event = read_usual_event(hook, kClient.spelling);
  const std::string name = text_at(hook, "event");
  if (name == "message") {
    event.kind = Kind::message;
    event.text = persons_words(hook);
  } else if (event.kind == Kind::command) {
    event.folder = absolute_path(event.folder, text_at(member(hook, "args"), "workdir"));
  } else {
    event.kind = name == "after" ? Kind::after_tool : Kind::before_tool;
    TRY_ASSIGN(ToolCall call, read_tool_call(hook, event.folder));
    event.calls.push_back(std::move(call));
  }
  return event;
}

Result<int> answer_hook(std::string_view input, const Environment& environment) {
  TRY_ASSIGN(const Json hook, parse_object(input, "the hook's input"));
  TRY_ASSIGN(const HookEvent event, read_event(hook));
  TRY_ASSIGN(const ToolDecision ruling, rule_on(event, environment));
  Json reply = Json::object();
  if (ruling.kind != ToolDecision::Kind::allow)
    reply["block"] = ruling.message;
  else if (event.kind == HookEvent::Kind::message)
    reply["note"] = ruling.message;
  // The tool gets the very path that was judged: after a link, `..` would lead elsewhere.
  else if (const FileTool* tool = find_file_tool(kFileTools, text_at(hook, "tool")))
    reply["args"][std::string{tool->path_key}] =
        ruling.read_instead.empty() ? event.calls[0].files[0].path : ruling.read_instead;
  return print(to_line(reply));
}

Status prepare_launch(const Installation& /*installation*/, Strings& /*arguments*/,
                      Environment& environment) {
  environment.unset("OPENCODE_PURE");
  return {};
}

}  // namespace

constexpr Client kClient{.name = "opencode",
                         .title = "opencode",
                         .wire = wire,
                         .answer_hook = answer_hook,
                         .prepare_launch = prepare_launch,
                         .spelling = {.event_key = "event",
                                      .conversation_key = "conversation",
                                      .folder_key = "directory",
                                      .tool_key = "tool",
                                      .input_key = "args",
                                      .before_tool = "before",
                                      .shell_tool = "bash"}};

}  // namespace gatesh::clients::opencode
