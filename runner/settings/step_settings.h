// What a job says about its policy, in variables: GATESH_POLICY, GATESH_HOSTS and GATESH_SECRETS. They count
// as the user layer, so the managed one can lock them out.
#pragma once

#include <vector>

#include "runner/settings/sources.h"

namespace gatesh::ci {

// Puts them before the checkout's, with the built-in entries that depend on the runner: its control files and
// its services. It is an error if the profile, or a file of the user layer, is in the checkout.
Status add_step_settings(std::vector<ConfigSource>& sources, const Places& places,
                         const Environment& environment, const std::string& profile);

}  // namespace gatesh::ci
