// What `Read` and `Edit` denials mean for the sandbox.
#pragma once

#include <span>
#include <string>

#include "runner/settings/config.h"

namespace gatesh {

// An entry of `filesystem.read`.
struct ListedPath {
  std::string path;
  Layer layer = Layer::user;
};

// Fills in `unreadable` and `unwritable`, and each denial's `loadable`.
void derive_denied_paths(Config& config, std::span<const ListedPath> readable, const std::string& workspace);

// The firmest of the rules for which the sandbox refuses this path. Null if there is none.
[[nodiscard]] const Rule* find_denial(const Policy& policy, Rule::Kind kind, std::string_view path);

}  // namespace gatesh
