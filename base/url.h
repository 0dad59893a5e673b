// URLs, and the other ways in which people spell a place on the network.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.h"

namespace gatesh {

// It leaves out the password and the query, so it can be shown.
struct Address {
  std::string scheme;
  std::string host;   // lower case, without brackets
  uint16_t port = 0;  // as written, or the scheme's
  std::string path;
};

// "https://user@host:8443/path", "host:8080/path", "user@host:path" or a bare host.
[[nodiscard]] Address parse_address(std::string_view text);

// Every http and https URL in the text, in order.
[[nodiscard]] Strings urls_in(std::string_view text);

// The text less the user and password of each URL in it.
[[nodiscard]] std::string without_user(std::string line);

}  // namespace gatesh
