// Keeps commands away from Unix sockets that outside programs listen on in the workspace. Since version 9
// Landlock does that itself; on older kernels this check, which a hostile program can race, stands in.
#pragma once

#include "sandbox/sandbox.h"
#include "sandbox/watch/caller.h"

namespace gatesh::sandbox {

// For a `connect` call.
[[nodiscard]] bool leads_to_host_socket(const Notification& notification, const Caller& caller,
                                        Sandbox& sandbox);

}  // namespace gatesh::sandbox
