// Which of a tool's arguments name files on this machine, when only names and values tell.
#pragma once

#include <optional>

#include "classifier/agent_tools/tool_call.h"

namespace gatesh::agent_tools {

// Empty for any other text.
[[nodiscard]] std::string path_in_file_url(std::string_view url);

// For a tool that may as well mean a path in some service, so the disk must bear the guess out. `access` is
// what the tool's name says that it does to files.
[[nodiscard]] std::optional<FileUse> guess_file_use(const Argument& argument, FileUse::How access,
                                                    const ToolCall& call, const Situation& situation);

}  // namespace gatesh::agent_tools
