// What the private home folder gets in place of the person's start-up files and settings.
#pragma once

#include <vector>

#include "runner/context.h"
#include "sandbox/confinement.h"

namespace gatesh {

// Read-only, since one command could otherwise leave code for the next one's bash to run unjudged.
[[nodiscard]] std::vector<sandbox::StandInFile> stand_in_files(const Walls& walls);

// Copies the person's git settings, less what is secret, whenever they have changed.
Status copy_persons_settings(const Context& context);

}  // namespace gatesh
