// The `*** Begin Patch` format, in which Codex and opencode change several files at once.
#pragma once

#include "base/result.h"
#include "classifier/agent_tools/tool_call.h"

namespace gatesh::clients {

// Every file that a client could take the patch to change. One that it cannot apply changes none.
Result<agent_tools::ToolCall> patch_call(std::string_view patch, const std::string& folder);

// Whether the command is `apply_patch <<'WORD'`, one patch, and nothing else.
[[nodiscard]] bool is_patch_command(std::string_view command);

}  // namespace gatesh::clients
