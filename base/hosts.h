// What sort of place a host is, from its name alone. Names are in lower case.
#pragma once

#include <string_view>

namespace gatesh {

[[nodiscard]] bool is_loopback(std::string_view host);
// That, or the name by which a container knows it.
[[nodiscard]] bool is_this_machine(std::string_view host);

// Where a cloud machine is handed its credentials.
[[nodiscard]] bool is_metadata_service(std::string_view host);

// A name or an address, and no pattern.
[[nodiscard]] bool is_plain_host(std::string_view host);

}  // namespace gatesh
