// Claude Code's tools, in the gate's words.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "classifier/agent_tools/tool_call.h"
#include "runner/frontends/clients/json.h"

namespace gatesh::clients::claude {

// Whether gatesh has been told of this tool. Any other is judged by the paths and addresses in its arguments.
[[nodiscard]] bool is_known_tool(std::string_view tool);

// The shell text of a tool that runs it with the client's shell.
[[nodiscard]] std::optional<std::string> command_of(std::string_view tool, const Json& input);

// An error if the input lacks what the tool is known to need, which would mean that the client has changed.
Result<agent_tools::ToolCall> call_of(const std::string& tool, const Json& input);

// Whether gatesh knows all that the call does. The rest it may stop, but whether they run unasked is left to
// the client.
[[nodiscard]] bool is_understood(const agent_tools::ToolCall& call);

// The member of a reading tool's input that names its file or folder.
[[nodiscard]] std::string_view path_member(std::string_view tool);

}  // namespace gatesh::clients::claude
