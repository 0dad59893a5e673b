// A client's own tool reads files outside the sandbox, where no stream can be masked. It is given a copy.
#pragma once

#include <optional>
#include <string>

#include "base/gate/tool_call.h"
#include "runner/settings/context.h"

namespace gatesh::clients {

// What the call should see of the one file that it reads. Nothing if that holds no known secret.
[[nodiscard]] std::optional<std::string> masked_contents(const agent_tools::ToolCall& call,
                                                         const Context& context);

// Returns the copy's path.
Result<std::string> write_masked_copy(const agent_tools::ToolCall& call, std::string_view contents,
                                      const Context& context);

}  // namespace gatesh::clients
