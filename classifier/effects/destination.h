// Where a URL, host, context or stage points.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "classifier/effects/vocabulary.h"

namespace gatesh::effects {

// It leaves out the password and the query, so it can be shown.
struct Address {
  std::string scheme;
  std::string host;   // lower case, without brackets
  uint16_t port = 0;  // as written, or the scheme's
  std::string path;
};

// "https://user@host:8443/path", "host:8080/path", "user@host:path" or a bare host.
[[nodiscard]] Address parse_address(std::string_view text);

// Whether scp, rsync, tar or git would take the word for a place on another machine.
[[nodiscard]] bool is_remote_path(std::string_view word);

[[nodiscard]] bool names_production(std::string_view name);
[[nodiscard]] Place place_of_host(std::string_view host);
// Also takes URLs, database files, cluster contexts, profiles and stages.
[[nodiscard]] Place place_of(std::string_view where);

}  // namespace gatesh::effects
