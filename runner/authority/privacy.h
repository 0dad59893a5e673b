// Whether the workspace's repository is private, as the forge's own tool reports it.
#pragma once

#include "runner/settings/context.h"

namespace gatesh {

// False if any remote is public or nothing could be found out. The forge is asked at most once a day.
[[nodiscard]] bool are_remotes_private(const Context& context);

}  // namespace gatesh
