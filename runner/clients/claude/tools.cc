#include "runner/clients/claude/tools.h"

#include "base/paths.h"
#include "runner/clients/hook_event.h"

namespace gatesh::clients::claude {
namespace {

using How = agent_tools::FileUse::How;

// `Write` is an edit: the client lets it replace only a file that the agent has read.
constexpr FileTool kFileTools[] = {
    {"Read", "Read", How::read, "file_path"},
    {"Write", "Write", How::edit, "file_path"},
    {"Edit", "Edit", How::edit, "file_path"},
    {"MultiEdit", "MultiEdit", How::edit, "file_path"},
    {"NotebookEdit", "NotebookEdit", How::edit, "notebook_path"},
    {"Glob", "Glob", How::list, "path"},
    {"Grep", "Grep", How::read, "path"},
};

// A search starts in the current folder, unless its pattern is a path in itself.
std::string search_root(std::string_view tool, const Json& input) {
  const std::string given = text_at(input, "path");
  const std::string pattern = tool == "Glob" ? text_at(input, "pattern") : "";
  const std::string fixed = pattern.substr(0, pattern.rfind('/', pattern.find_first_of("*?[{")) + 1);
  return fixed.starts_with('/') ? fixed
         : given.empty()        ? concat("./", fixed)
         : fixed.empty()        ? given
                                : join_path(given, fixed);
}

}  // namespace

std::optional<std::string> command_of(std::string_view tool, const Json& input) {
  if (tool != "Bash" && (tool != "Monitor" || !input.contains("command"))) return std::nullopt;
  return text_at(input, "command");
}

Result<ToolCall> call_of(const std::string& tool, const Json& input) {
  ToolCall call = other_call(tool, input);
  if (const FileTool* known = find_file_tool(kFileTools, tool)) {
    const bool is_search = known->path_key == "path";
    std::string path = is_search ? search_root(tool, input) : text_at(input, known->path_key);
    if (path.empty() || has(path, '\0'))
      return Error{.cause = concat("the call of ", tool, " has no usable ", known->path_key)};
    const bool empties = tool == "Write" && text_at(input, "content").empty();
    call.files.push_back({empties ? How::replace : known->how, std::move(path)});
  } else if (tool == "WebFetch") {
    call.url = text_at(input, "url");
    if (call.url.empty()) return Error{.cause = "the call of WebFetch has no url"};
  } else if (tool == "WebSearch") {
    call.arguments = {{"query", text_at(input, "query")}};
  }
  return call;
}

bool is_understood(const ToolCall& call) {
  return !call.files.empty() || !call.url.empty() || !call.server.empty() || !call.arguments.empty();
}

std::string_view path_member(std::string_view tool) {
  const FileTool* known = find_file_tool(kFileTools, tool);
  return known ? known->path_key : "path";
}

}  // namespace gatesh::clients::claude
