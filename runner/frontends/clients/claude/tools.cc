#include "runner/frontends/clients/claude/tools.h"

#include "base/paths.h"
#include "runner/frontends/clients/hook_event.h"

namespace gatesh::clients::claude {
namespace {

using How = agent_tools::FileUse::How;

constexpr FileTool kFileTools[] = {
    {"Read", "Read", How::read, "file_path"},
    {"Write", "Write", How::rewrite, "file_path"},
    {"Edit", "Edit", How::edit, "file_path"},
    {"MultiEdit", "MultiEdit", How::edit, "file_path"},
    {"NotebookEdit", "NotebookEdit", How::edit, "notebook_path"},
    {"Glob", "Glob", How::list, "path"},
    {"Grep", "Grep", How::read, "path"},
};

// These stay within the client, or run tools whose calls come to the hook in their turn.
constexpr std::string_view kInertTools[] = {"Agent",
                                            "AskUserQuestion",
                                            "CronCreate",
                                            "CronDelete",
                                            "CronList",
                                            "DeferredToolPlaceholder",
                                            "EnterPlanMode",
                                            "ExitPlanMode",
                                            "ExitWorktree",
                                            "ListAgents",
                                            "ListMcpResourcesTool",
                                            "OfferChromeSetup",
                                            "ProposeGoal",
                                            "ProposeSkills",
                                            "ReadNotifications",
                                            "RefreshMcpTools",
                                            "ReportFindings",
                                            "ScheduleWakeup",
                                            "ShowOnboardingRolePicker",
                                            "Skill",
                                            "Task",
                                            "TaskCreate",
                                            "TaskGet",
                                            "TaskList",
                                            "TaskOutput",
                                            "TaskStop",
                                            "TaskUpdate",
                                            "TodoWrite",
                                            "ToolSearch"};

// These are judged as an unknown tool would be, and that is known to be enough.
constexpr std::string_view kToolsKnownByArguments[] = {"Artifact",
                                                       "EnterWorktree",
                                                       "Monitor",
                                                       "Projects",
                                                       "PushNotification",
                                                       "ReadMcpResourceDirTool",
                                                       "ReadMcpResourceTool",
                                                       "RemoteTrigger",
                                                       "SendMessage",
                                                       "WebSearch",
                                                       "Workflow"};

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

bool is_known_tool(std::string_view tool) {
  return is_one_of(tool, {"Bash", "WebFetch"}) || find_file_tool(kFileTools, tool) ||
         has(kInertTools, tool) || has(kToolsKnownByArguments, tool) || tool.starts_with("mcp__");
}

std::optional<std::string> command_of(std::string_view tool, const Json& input) {
  const bool monitors_command =
      tool == "Monitor" && input.contains("command") && member(input, "ws").is_null();
  return tool == "Bash" || monitors_command ? std::optional{text_at(input, "command")} : std::nullopt;
}

Result<ToolCall> call_of(const std::string& tool, const Json& input) {
  ToolCall call{.tool = tool, .input = to_line(input)};
  if (const FileTool* known = find_file_tool(kFileTools, tool)) {
    const bool is_search = known->path_key == "path";
    std::string path = is_search ? search_root(tool, input) : text_at(input, known->path_key);
    if (path.empty() || has(path, '\0'))
      return Error{.cause = concat("the call of ", tool, " has no usable ", known->path_key)};
    call.files.push_back(file_use(*known, input, std::move(path)));
  } else if (tool == "WebFetch") {
    call.url = text_at(input, "url");
    if (call.url.empty()) return Error{.cause = "the call of WebFetch has no url"};
  } else {
    return other_call(tool, input, kInertTools);
  }
  return call;
}

bool is_understood(const ToolCall& call) {
  return !call.files.empty() || !call.url.empty() || !call.server.empty() || call.tool == "WebSearch" ||
         (call.tool == "Monitor" && !call.addresses.empty());
}

std::string_view path_member(std::string_view tool) {
  const FileTool* known = find_file_tool(kFileTools, tool);
  return known ? known->path_key : "path";
}

}  // namespace gatesh::clients::claude
