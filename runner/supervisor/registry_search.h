// Finds the hosts that go with the person's registry: the default that their package manager reports, and
// those that the registry sends downloads to. That runs programs and reads what a server sends, so it is left
// to gatesh-registries. It takes seconds.
#pragma once

#include <string>

#include "base/environment.h"
#include "base/walls.h"

namespace gatesh {

// On its standard input. It prints URLs, one a line, and remembers them for all workspaces.
struct RegistrySearchRequest {
  std::string kind;
  std::string wanted;  // it stops as soon as one is on this host
  Strings packages;    // to ask about, besides a well-known one
  Walls walls;
  Environment environment;  // the person's
  Environment withheld;

  void serialize(auto& archive) { archive(kind, wanted, packages, walls, environment, withheld); }
};

[[nodiscard]] Strings search_registry(const RegistrySearchRequest& request);

}  // namespace gatesh
