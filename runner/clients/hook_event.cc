#include "runner/clients/hook_event.h"

#include "base/paths.h"

namespace gatesh::clients {
namespace {

Result<Ruling> rule_on_message(const HookEvent& event, const Context& context) {
  // With no dialog, a fall back to manual would stop every edit until somebody came by.
  if (!context.situation.environment.find("GATESH_ATTENDED"))
    TRY(change_conversation(context.places, event.conversation,
                            [](Conversation& conversation) { conversation.is_attended = false; }));
  TRY_ASSIGN(std::string for_agent, hear_person(context.places, event.conversation, event.text));
  return Ruling{Ruling::Kind::allow, std::move(for_agent)};
}

void collect_arguments(const std::string& key, const Json& value, ToolCall& call) {
  if (value.is_string()) call.arguments.push_back({key, value.get<std::string>()});
  if (value.is_number()) call.arguments.push_back({key, to_line(value)});
  if (!value.is_structured()) return;
  for (const auto& item : value.items())
    collect_arguments(value.is_object() ? item.key() : key, item.value(), call);
}

}  // namespace

HookEvent read_usual_event(const Json& hook, const HookSpelling& spelling) {
  HookEvent event{.conversation = text_at(hook, spelling.conversation_key),
                  .folder = text_at(hook, spelling.folder_key)};
  if (text_at(hook, spelling.event_key) == spelling.before_tool &&
      text_at(hook, spelling.tool_key) == spelling.shell_tool) {
    event.kind = HookEvent::Kind::command;
    event.text = text_at(member(hook, spelling.input_key), "command");
  }
  return event;
}

Result<Ruling> rule_on(const HookEvent& event, const Environment& environment) {
  using Kind = HookEvent::Kind;
  if (event.conversation.empty() || !event.folder.starts_with('/'))
    return Error{.cause = "the hook's input names no conversation, or no folder"};
  TRY_ASSIGN(const Context context, load_hook_context(environment, event.folder, event.conversation));
  if (event.kind == Kind::message) return rule_on_message(event, context);
  if (event.kind == Kind::command) return before_command(event.text, context, Dialog::none);
  Ruling ruling{Ruling::Kind::allow};
  for (const ToolCall& call : event.calls) {
    if (event.kind == Kind::after_tool) {
      TRY(after_tool(call, context));
      continue;
    }
    TRY_ASSIGN(ruling, before_tool(call, context, Dialog::none));
    if (ruling.kind != Ruling::Kind::allow) break;
  }
  return ruling;
}

const FileTool* find_file_tool(std::span<const FileTool> tools, std::string_view name) {
  const auto tool = std::ranges::find(tools, name, &FileTool::name);
  return tool == tools.end() ? nullptr : &*tool;
}

ToolCall file_call(const FileTool& tool, const Json& input, const std::string& folder) {
  return {.tool = std::string{tool.rule_name},
          .files = {{tool.how, absolute_path(folder, text_at(input, tool.path_key))}},
          .input = to_line(input)};
}

ToolCall other_call(const std::string& name, const Json& input) {
  constexpr std::string_view kPrefix = "mcp__";
  ToolCall call{.tool = name, .input = to_line(input)};
  const size_t gap = name.find("__", kPrefix.size());
  if (!name.starts_with(kPrefix) || gap == std::string::npos) return call;
  call.server = name.substr(kPrefix.size(), gap - kPrefix.size());
  call.operation = name.substr(gap + 2);
  collect_arguments("", input, call);
  return call;
}

std::string plainly_quoted(std::string_view text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? R"('"'"')" : std::string(1, letter);
  return word + '\'';
}

FileEdits own_file(std::string file, std::string text) {
  return {.file = std::move(file), .format = FileEdits::Format::whole, .edits = {{.value = std::move(text)}}};
}

}  // namespace gatesh::clients
