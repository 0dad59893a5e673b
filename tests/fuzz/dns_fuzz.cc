// libFuzzer entry point for the resolver; docs/network.md has the command.
#include <cstdint>
#include <cstdlib>

#include "sandbox/egress/dns.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view query{reinterpret_cast<const char*>(data), size};
  gatesh::egress::StandInNames names;
  const auto reply = answer_dns(query, names);
  // A reply fits a plain datagram, carries the question's id, and is never itself answered.
  if (reply && (reply->size() > 512 || !reply->starts_with(query.substr(0, 2)) || answer_dns(*reply, names)))
    std::abort();
  return 0;
}
