// What sort of place a host is, from its name alone. Names are in lower case.
#pragma once

#include <string>
#include <string_view>
#include "base/hosts.h"

namespace gatesh::screen {

// Paste sites, anonymous file hosts and request catchers: whoever has the link can read what was sent.
[[nodiscard]] bool is_drop_site(std::string_view host);
// Where a git remote's URL leads. All empty for a path on this machine.
struct RemotePlace {
  std::string host;
  std::string owner;  // the path's first name: an organisation or an account

  bool operator==(const RemotePlace&) const = default;
};
[[nodiscard]] RemotePlace place_of_remote(std::string_view url);

}  // namespace gatesh::screen
