// Moves what a command made at a granted path from the private home to the person's.
#pragma once

#include <string>

#include "base/result.h"
#include "base/walls.h"

namespace gatesh::sandbox {

// That path alone: folders that are missing above it are made afresh, since any command may have filled the
// private ones. Replaces nothing, and follows no symlink.
Status deliver(const Walls& walls, const std::string& path);

}  // namespace gatesh::sandbox
