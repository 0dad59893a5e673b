// A client's own tools run outside the sandbox. This gives them its walls, and its view of the files.
#pragma once

#include "classifier/agent_tools/tool_call.h"
#include "runner/settings/context.h"

namespace gatesh::clients {

// What the sandbox would have refused a command, the verdict must refuse a tool.
[[nodiscard]] std::optional<Objection> objection_of_walls(const agent_tools::ToolCall& call,
                                                          const Context& context);

// Makes the call's paths mean what they mean to commands. Returns where a lone file is to be read instead, if
// that is the only way.
Result<std::string> line_up_files(const agent_tools::ToolCall& call, const Context& context);

}  // namespace gatesh::clients
