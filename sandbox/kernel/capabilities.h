// Giving up privilege for good.
#pragma once

#include "base/result.h"

namespace gatesh::sandbox {

// Root can work in a checkout that belongs to another user only with the capabilities over files.
enum class KeptCapabilities { none, over_other_users_files };

// Empties every set, bounding and ambient included, and sets no_new_privs.
Status drop_capabilities(KeptCapabilities kept);

}  // namespace gatesh::sandbox
