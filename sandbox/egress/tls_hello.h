// Finds the host that a TLS client asks for, in the first bytes of a connection. Nothing is decrypted.
#pragma once

#include <string>
#include <string_view>

namespace gatesh::egress {

struct Hello {
  enum class Kind { incomplete, not_tls, malformed, complete };

  Kind kind = Kind::incomplete;
  std::string server_name;  // clean; empty if it names none
};

// Past this many bytes, read_hello never answers `incomplete`.
constexpr size_t kLongestHello = 64 << 10;

// `bytes` is all that the client has sent so far. The hello may be spread over any number of records.
[[nodiscard]] Hello read_hello(std::string_view bytes);

}  // namespace gatesh::egress
