// Opens the outside half of a connection. These calls wait, so each dial has a thread of its own.
#pragma once

#include "sandbox/egress/lookup.h"
#include "sandbox/egress/proxy.h"

namespace gatesh::egress {

// To the first address that answers. An address that is slow does not hold up the next for long.
Result<UniqueFd> dial_directly(const Addresses& addresses, uint16_t port);

Result<UniqueFd> dial_through(std::string_view proxy_url, const Target& target, Lookup& lookup);

}  // namespace gatesh::egress
