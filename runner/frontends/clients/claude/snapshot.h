// Claude Code starts by having its shell save the person's aliases, functions and options, for every command
// to load. Their start-up files are hidden from the sandbox, so gatesh makes that snapshot itself: the files
// run outside, as at any login, and none of the client's own script does.
#pragma once

#include <string>

#include "base/environment.h"
#include "base/result.h"

namespace gatesh::clients::claude {

[[nodiscard]] bool is_snapshot_path(std::string_view path, const Environment& environment);

// Leaves out each definition that holds a secret. No variable is kept.
Status write_snapshot(const std::string& path, const Environment& environment);

}  // namespace gatesh::clients::claude
