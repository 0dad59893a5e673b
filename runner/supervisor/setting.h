// What an allowed command is started in.
#pragma once

#include "runner/supervisor/protocol.h"
#include "sandbox/confinement.h"

namespace gatesh {

// First. The walls hold a path that commands have made in place, so one that is granted is taken out of them.
void release_made_paths(const Grant& grant, Walls& walls);

[[nodiscard]] sandbox::Confinement confinement_of(const RunRequest& request);
[[nodiscard]] Environment environment_of(const RunRequest& request);

}  // namespace gatesh
