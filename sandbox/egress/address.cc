#include "sandbox/egress/address.h"

#include <arpa/inet.h>

#include <charconv>
#include <cstring>

#include "base/text.h"

namespace gatesh::egress {
namespace {

constexpr size_t kV4Offset = 12;
constexpr Address kAny4 = Address::v4(0, 0, 0, 0);

constexpr Range v4_range(uint8_t a, uint8_t b, unsigned prefix) {
  return {Address::v4(a, b, 0, 0), 96 + prefix};
}

constexpr Range kThisMachine[] = {
    v4_range(0, 0, 8),
    v4_range(127, 0, 8),
    v4_range(169, 254, 16),
    {{}, 96},                           // ::, ::1 and ::a.b.c.d
    {{{0xfe, 0x80}}, 10},               // link-local
    {{{0xfd, 0x00, 0x0e, 0xc2}}, 32},   // AWS's metadata
    {Address::v4(100, 100, 100, 200)},  // Alibaba's
    {Address::v4(168, 63, 129, 16)},    // Azure's host
};

// Not 198.18.0.0/15: some VPN clients answer every name from it.
constexpr Range kPrivateNetworks[] = {
    v4_range(10, 0, 8),
    v4_range(100, 64, 10),
    v4_range(172, 16, 12),
    v4_range(192, 0, 24),
    v4_range(192, 168, 16),
    v4_range(224, 0, 3),
    {{{0xfc}}, 6},                                 // unique local, site-local and multicast
    {{{0x00, 0x64, 0xff, 0x9b, 0x00, 0x01}}, 48},  // a site's own NAT64
};

constexpr Range kNat64{{{0x00, 0x64, 0xff, 0x9b}}, 96};
constexpr Range k6to4{{{0x20, 0x02}}, 16};

Address v4_at(const uint8_t* bytes) { return Address::v4(bytes[0], bytes[1], bytes[2], bytes[3]); }

std::optional<unsigned> number_up_to(std::string_view text, unsigned largest) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end() || number > largest) return std::nullopt;
  return number;
}

}  // namespace

std::optional<Address> Address::parse(std::string_view text) {
  Address address = kAny4;
  const bool is_v6 = contains(text, ":");
  if (has(text, '\0') || ::inet_pton(is_v6 ? AF_INET6 : AF_INET, std::string{text}.c_str(),
                                     &address.bytes[is_v6 ? 0 : kV4Offset]) != 1)
    return std::nullopt;
  return address;
}

bool Address::is_v4() const { return std::memcmp(bytes.data(), kAny4.bytes.data(), kV4Offset) == 0; }

int Address::family() const { return is_v4() ? AF_INET : AF_INET6; }

bool Address::is_loopback() const {
  const Address destination = as_destination();
  return destination == kLoopback6 || v4_range(127, 0, 8).holds(destination);
}

Address Address::as_destination() const {
  if (*this == kAny4) return kLoopback4;
  return *this == Address{} ? kLoopback6 : *this;
}

std::string Address::text() const {
  std::array<char, INET6_ADDRSTRLEN> text{};
  return ::inet_ntop(family(), &bytes[is_v4() ? kV4Offset : 0], text.data(), text.size());
}

std::optional<Range> Range::parse(std::string_view text) {
  const size_t slash = text.find('/');
  const auto address = Address::parse(text.substr(0, slash));
  if (!address) return std::nullopt;
  if (slash == std::string_view::npos) return Range{*address};
  const unsigned width = contains(text, ":") ? 128 : 32;
  const auto prefix = number_up_to(text.substr(slash + 1), width);
  if (!prefix) return std::nullopt;
  return Range{*address, *prefix + 128 - width};
}

bool Range::holds(const Address& address) const {
  const size_t whole = prefix / 8;
  const unsigned rest = prefix % 8;
  return first.is_v4() == address.is_v4() &&
         std::memcmp(first.bytes.data(), address.bytes.data(), whole) == 0 &&
         (rest == 0 || (first.bytes[whole] ^ address.bytes[whole]) >> (8 - rest) == 0);
}

std::optional<Endpoint> Endpoint::from_sockaddr(std::string_view bytes) {
  sockaddr_in v4{};
  sockaddr_in6 v6{};
  bytes.copy(reinterpret_cast<char*>(&v4), sizeof v4);
  bytes.copy(reinterpret_cast<char*>(&v6), sizeof v6);
  if (v4.sin_family == AF_INET && bytes.size() >= sizeof v4)
    return Endpoint{v4_at(reinterpret_cast<const uint8_t*>(&v4.sin_addr)), ntohs(v4.sin_port)};
  if (v6.sin6_family != AF_INET6 || bytes.size() < offsetof(sockaddr_in6, sin6_scope_id)) return std::nullopt;
  return Endpoint{{std::to_array(v6.sin6_addr.s6_addr)}, ntohs(v6.sin6_port)};
}

std::string Endpoint::to_sockaddr(int family) const {
  if (family == AF_INET && address.is_v4()) {
    sockaddr_in v4{.sin_family = AF_INET, .sin_port = htons(port)};
    std::memcpy(&v4.sin_addr, &address.bytes[kV4Offset], sizeof v4.sin_addr);
    return {reinterpret_cast<const char*>(&v4), sizeof v4};
  }
  sockaddr_in6 v6{.sin6_family = AF_INET6, .sin6_port = htons(port)};
  std::memcpy(&v6.sin6_addr, address.bytes.data(), sizeof v6.sin6_addr);
  return {reinterpret_cast<const char*>(&v6), sizeof v6};
}

AddressScope scope_of(const Address& address) {
  if (kNat64.holds(address)) return scope_of(v4_at(&address.bytes[kV4Offset]));
  if (k6to4.holds(address)) return scope_of(v4_at(&address.bytes[2]));
  const auto holds_it = [&address](const Range& range) { return range.holds(address); };
  if (std::ranges::any_of(kThisMachine, holds_it)) return AddressScope::this_machine;
  return std::ranges::any_of(kPrivateNetworks, holds_it) ? AddressScope::private_network
                                                         : AddressScope::internet;
}

std::optional<HostAndPort> HostAndPort::parse(std::string_view text) {
  const bool has_brackets = text.starts_with('[');
  if (!has_brackets && std::ranges::count(text, ':') != 1) return HostAndPort{text};
  const size_t end = text.find(has_brackets ? ']' : ':');
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view host = has_brackets ? text.substr(1, end - 1) : text.substr(0, end);
  const std::string_view rest = text.substr(has_brackets ? end + 1 : end);
  if (rest.empty()) return HostAndPort{host};
  const auto port = number_up_to(rest.substr(1), UINT16_MAX);
  if (rest[0] != ':' || !port) return std::nullopt;
  return HostAndPort{host, static_cast<uint16_t>(*port)};
}

std::optional<std::string> clean_host_name(std::string_view name) {
  if (name.ends_with('.')) name.remove_suffix(1);
  const auto is_allowed = [](unsigned char c) { return std::isalnum(c) || c == '-' || c == '_' || c == '.'; };
  if (name.empty() || name.size() > 253 || name[0] == '-' || name[0] == '.' || name.ends_with('.') ||
      contains(name, "..") || !std::ranges::all_of(name, is_allowed))
    return std::nullopt;
  return to_lower(name);
}

}  // namespace gatesh::egress
