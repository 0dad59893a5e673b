#include "runner/frontends/clients/hook_event.h"

#include "base/paths.h"
#include "base/shown_file.h"
#include "base/url.h"
#include "base/word_list.h"
#include "runner/frontends/clients/briefing.h"

namespace gatesh::clients {
namespace {

Result<ToolDecision> rule_on_message(const HookEvent& event, const Context& context) {
  // With no dialog, a fall back to manual would stop every edit until somebody came by.
  if (!context.situation.environment.find("GATESH_ATTENDED"))
    TRY(change_conversation(context.places, event.conversation,
                            [](Conversation& conversation) { conversation.is_attended = false; }));
  const bool is_first = read_conversation(context.places, event.conversation).value_or({}).spoke == 0;
  TRY_ASSIGN(std::string for_agent, hear_person(context.places, event.conversation, event.text));
  if (is_first && for_agent.empty()) for_agent = briefing_for(context);
  return ToolDecision{ToolDecision::Kind::allow, std::move(for_agent)};
}

// Keys are in lower case, and `*` stands for any run of letters.
constexpr WordList kKeysOfProse{
    "*description *prompt *query *text *content *contents *message body *title summary subject *pattern "
    "regex "
    "reason question *comment note notes label *string script code sql search thought"};
constexpr WordList kKeysOfAddresses{"*url *urls *uri *uris href host hostname endpoint webhook"};

// The URL that the whole of an argument spells, or nothing.
std::string address_in(const std::string& key, std::string_view value) {
  value = trim(value);
  const std::string scheme = to_lower(value.substr(0, value.find(':')));
  const bool is_named = kKeysOfAddresses.matches(key);
  if (!is_named && value.find_first_of(" \n") != std::string_view::npos) return {};
  if (has(value, ':') && is_one_of(scheme, {"http", "https", "ws", "wss", "ftp", "sftp", "ssh"}))
    return std::string{value};
  // A server's own names for things, such as `docs://intro`, have no dot there.
  const UrlParts parts = split_url(value);
  const std::string_view host = parts.place;
  if (!is_named || scheme == "file" || !has(host, '.') || has(host, ' ') || host.starts_with('.')) return {};
  return concat(parts.scheme.empty() ? "https://" : "", value);
}

void collect_arguments(const std::string& key, const Json& value, ToolCall& call) {
  if (value.is_number()) call.arguments.push_back({key, to_line(value)});
  if (value.is_string()) {
    const std::string name = to_lower(key);
    call.arguments.push_back({key, value.get<std::string>(), kKeysOfProse.matches(name)});
    if (const auto& argument = call.arguments.back(); !argument.is_prose)
      if (std::string url = address_in(name, argument.value); !url.empty())
        call.addresses.push_back(std::move(url));
  }
  if (!value.is_structured()) return;
  for (const auto& item : value.items())
    collect_arguments(value.is_object() ? item.key() : key, item.value(), call);
}

// Each client has its own words for a range of lines, and all count from 1.
size_t lines_asked_for(const Json& input) {
  const auto number = [&input](const char* key, const char* other, double usual) {
    const Json& value = member(input, input.contains(key) ? key : other);
    return value.is_null() ? usual : value.is_number() ? value.get<double>() : -1;
  };
  const double first = number("offset", "start_line", 1);
  const double count = number("limit", "end_line", kLargestShownFile);
  if (first < 0 || first > 1 || count < 0 || input.contains("pages")) return 0;
  return static_cast<size_t>(std::min<double>(count, kLargestShownFile));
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

Result<ToolDecision> rule_on(const HookEvent& event, const Environment& environment) {
  using Kind = HookEvent::Kind;
  if (event.conversation.empty() || !event.folder.starts_with('/'))
    return Error{.cause = "the hook's input names no conversation, or no folder"};
  TRY_ASSIGN(const Context context, load_hook_context(environment, event.folder, event.conversation));
  if (event.kind == Kind::message) return rule_on_message(event, context);
  if (event.kind == Kind::command) return before_command(event.text, context, Dialog::none);
  ToolDecision ruling{ToolDecision::Kind::allow};
  for (const ToolCall& call : event.calls) {
    if (event.kind == Kind::after_tool) {
      TRY(after_tool(call, context));
      continue;
    }
    TRY_ASSIGN(ruling, before_tool(call, context, Dialog::none));
    if (ruling.kind != ToolDecision::Kind::allow) break;
  }
  return ruling;
}

const FileTool* find_file_tool(std::span<const FileTool> tools, std::string_view name) {
  const auto tool = std::ranges::find(tools, name, &FileTool::name);
  return tool == tools.end() ? nullptr : &*tool;
}

FileUse file_use(const FileTool& tool, const Json& input, std::string path) {
  // Nothing is kept of a file that is emptied, whether or not the agent has read it.
  const bool empties = tool.how == FileUse::How::rewrite && text_at(input, "content").empty();
  return {empties ? FileUse::How::replace : tool.how, std::move(path),
          tool.rule_name == "Read" ? lines_asked_for(input) : 0};
}

ToolCall file_call(const FileTool& tool, const Json& input, const std::string& folder) {
  return {.tool = std::string{tool.rule_name},
          .files = {file_use(tool, input, absolute_path(folder, text_at(input, tool.path_key)))},
          .input = to_line(input)};
}

ToolCall other_call(const std::string& name, const Json& input, std::span<const std::string_view> inert) {
  constexpr std::string_view kPrefix = "mcp__";
  ToolCall call{.tool = name, .input = to_line(input)};
  if (!has(inert, name)) collect_arguments("", input, call);
  if (const size_t gap = name.find("__", kPrefix.size());
      name.starts_with(kPrefix) && gap != std::string::npos) {
    call.server = name.substr(kPrefix.size(), gap - kPrefix.size());
    call.operation = name.substr(gap + 2);
  }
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
