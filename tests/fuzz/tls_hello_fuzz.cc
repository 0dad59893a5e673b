// libFuzzer entry point for the reader of TLS hellos; docs/network.md has the command.
#include <cstdint>
#include <cstdlib>

#include "sandbox/egress/tls_hello.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using gatesh::egress::Hello;
  const std::string_view bytes{reinterpret_cast<const char*>(data), size};
  const Hello whole = gatesh::egress::read_hello(bytes);
  if (whole.kind == Hello::Kind::incomplete && size >= gatesh::egress::kLongestHello) std::abort();
  // The relay acts on the first answer that it gets, so later bytes must not change it.
  const Hello early = gatesh::egress::read_hello(bytes.substr(0, size / 2));
  if (early.kind != Hello::Kind::incomplete &&
      (early.kind != whole.kind || early.server_name != whole.server_name))
    std::abort();
  return 0;
}
