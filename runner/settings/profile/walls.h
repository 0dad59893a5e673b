// Puts a profile's walls up around one workspace.
#pragma once

#include "base/environment.h"
#include "base/walls.h"
#include "runner/settings/config.h"
#include "runner/settings/places.h"
#include "runner/settings/profile/profile.h"

namespace gatesh {

// On every command's path, so it looks at no file but the repository's settings.
[[nodiscard]] Walls build_walls(const Profile& profile, const Config& config, const Places& places,
                                const Environment& callers);

}  // namespace gatesh
