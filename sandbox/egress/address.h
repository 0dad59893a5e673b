// IP addresses and ranges as plain values. Nothing here touches the network.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gatesh::egress {

// An IPv4 address is kept as ::ffff:a.b.c.d, so that both of its spellings meet the same rules.
struct Address {
  std::array<uint8_t, 16> bytes{};

  static constexpr Address v4(uint8_t a, uint8_t b, uint8_t c, uint8_t d) {
    return {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff, a, b, c, d}};
  }
  [[nodiscard]] static std::optional<Address> parse(std::string_view text);

  [[nodiscard]] bool is_v4() const;
  [[nodiscard]] int family() const;
  // 0.0.0.0 and :: count, since connecting to them reaches the loopback.
  [[nodiscard]] bool is_loopback() const;
  // The loopback address for 0.0.0.0 and ::, and otherwise this one.
  [[nodiscard]] Address as_destination() const;
  [[nodiscard]] std::string text() const;

  bool operator==(const Address&) const = default;
};

constexpr Address kLoopback4 = Address::v4(127, 0, 0, 1);
constexpr Address kLoopback6{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}};

struct Range {
  Address first;
  unsigned prefix = 128;  // in bits of the 16 bytes

  // "10.0.0.0/8", "fd00::/8", or a single address.
  [[nodiscard]] static std::optional<Range> parse(std::string_view text);
  // A range holds addresses of its own family only.
  [[nodiscard]] bool holds(const Address& address) const;
};

struct Endpoint {
  Address address;
  uint16_t port = 0;

  // From the bytes of a sockaddr_in or sockaddr_in6.
  [[nodiscard]] static std::optional<Endpoint> from_sockaddr(std::string_view bytes);
  [[nodiscard]] std::string to_sockaddr(int family) const;
};

// How close to the person an address is, from the farthest.
enum class AddressScope {
  internet,
  private_network,
  this_machine,  // and its link, where clouds keep their metadata services
};

// Sees through the IPv6 forms that carry an IPv4 address.
[[nodiscard]] AddressScope scope_of(const Address& address);

// "host", "host:80", "[::1]:80" or "::1". The port is 0 if there is none.
struct HostAndPort {
  std::string_view host;
  uint16_t port = 0;

  [[nodiscard]] static std::optional<HostAndPort> parse(std::string_view text);
};

// In lower case and without a final dot; nothing if it is not a host's name.
[[nodiscard]] std::optional<std::string> clean_host_name(std::string_view name);

}  // namespace gatesh::egress
