// The kernel spells no path longer than PATH_MAX, but programs can work in folders far below that. Every
// `configure` script that tests getcwd does.
#pragma once

#include <string>

#include "base/result.h"

namespace gatesh::sandbox {

// The path, from `view_root`, of the folder that a link under /proc leads to. ENAMETOOLONG past 32 KiB, and
// for what is not a folder.
Result<std::string> path_of_deep_folder(const std::string& link, int view_root);

}  // namespace gatesh::sandbox
