// Where package managers keep what they have downloaded and built.
#pragma once

#include <vector>

#include "base/environment.h"
#include "sandbox/confinement.h"

namespace gatesh {

// The person's, which need not exist. Only folders of artefacts: never a tool's settings or logs.
[[nodiscard]] std::vector<sandbox::SharedCache> persons_caches(const Environment& environment,
                                                               const Walls& walls);

// Points the variables that name a cache which commands cannot write into the private home. Where HOME is
// left as the person's, without namespaces, it sets them all.
void redirect_caches(Environment& environment, const Walls& walls);

}  // namespace gatesh
