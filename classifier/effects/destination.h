// Where a URL, host, context or stage points.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/gate/vocabulary.h"
#include "base/url.h"

namespace gatesh::effects {

using Address = Url;
using gatesh::parse_address;

// Whether scp, rsync, tar or git would take the word for a place on another machine.
[[nodiscard]] bool is_remote_path(std::string_view word);

[[nodiscard]] bool names_production(std::string_view name);
[[nodiscard]] Place place_of_host(std::string_view host);
// Also takes URLs, database files, cluster contexts, profiles and stages.
[[nodiscard]] Place place_of(std::string_view where);

}  // namespace gatesh::effects
