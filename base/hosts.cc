#include "base/hosts.h"

#include <arpa/inet.h>

#include "base/text.h"

namespace gatesh {

bool is_loopback(std::string_view host) {
  if (in_addr address{}; ::inet_aton(std::string{host}.c_str(), &address) != 0)
    return address.s_addr == 0 || ntohl(address.s_addr) >> 24 == 127;
  const std::string name = to_lower(host);
  return name.ends_with(".localhost") || is_one_of(name, {"localhost", "::1", "::", "ip6-localhost"});
}

bool is_this_machine(std::string_view host) { return is_loopback(host) || host == "host.docker.internal"; }

bool is_metadata_service(std::string_view host) {
  return host.starts_with("169.254.") || contains(host, "fd00:ec2:") ||
         is_one_of(host, {"metadata.google.internal", "metadata", "100.100.100.200"});
}

bool is_plain_host(std::string_view host) {
  return !host.empty() &&
         host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_:") == std::string_view::npos;
}

}  // namespace gatesh
