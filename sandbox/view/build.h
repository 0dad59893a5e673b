// Turns a plan into mounts. Runs inside the sandbox's user namespace, with its capabilities.
#pragma once

#include <span>
#include <string>

#include "base/fd.h"
#include "base/result.h"
#include "sandbox/view/plan.h"

namespace gatesh::sandbox {

// Once for the sandbox: its /proc, and the /dev that all views share, mounted in the empty folder `stage`.
// `devices` are names in /dev, perhaps with a `*`, besides the harmless ones that every program expects.
Status mount_shared_parts(const std::string& stage, const Strings& devices);

// Moves this process into a new mount namespace that holds the view and nothing else. `ready_trees` has
// a detached mount for each mount whose source is empty, in order.
Status enter_view(const std::string& stage, std::span<const Mount> mounts,
                  std::span<const UniqueFd> ready_trees);

}  // namespace gatesh::sandbox
