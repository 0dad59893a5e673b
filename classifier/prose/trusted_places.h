// The hosts, organisations and buckets that an `autoMode.environment` entry calls the person's own.
#pragma once

#include <string_view>

#include "base/text.h"

namespace gatesh::prose {

// In lower case: "ci.example.com", "*.example.com", "github.com/acme", "s3://builds". A sentence that warns
// or negates gives none, and neither does a host that strangers share.
[[nodiscard]] Strings trusted_places_in(std::string_view entry);

// `address` is a URL, `host:path` or a bare host.
[[nodiscard]] bool is_at_place(std::string_view address, std::string_view place);

}  // namespace gatesh::prose
