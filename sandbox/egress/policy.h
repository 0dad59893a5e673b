// Where one command may connect. It can grow while the command runs, and is safe to use from several
// threads. Ruling looks nothing up.
#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "base/grant.h"
#include "base/traffic.h"
#include "sandbox/egress/address.h"

namespace gatesh::egress {

// A place that a program asked for. It has a name, an address, or both.
struct Target {
  std::string name;
  std::optional<Address> address;
  uint16_t port = 0;
};

struct HostObjection {
  Traffic::Outcome outcome = Traffic::Outcome::unlisted;
  std::string detail;
};

class HostPolicy {
 public:
  // Entries as in `network.allow` and `network.deny`. Unix sockets are the view's business.
  HostPolicy(const Strings& allow, const Strings& deny);

  void grant(std::span<const HostGrant> hosts);

  // A name with no objection may be looked up. Each of its addresses must then be ruled on too.
  [[nodiscard]] std::optional<HostObjection> objection_to(const Target& target) const;

  // Whether a name's address could change the ruling.
  [[nodiscard]] bool depends_on_address(const Target& target) const;

  // Whether a TLS handshake with this target may ask for `server_name`.
  [[nodiscard]] bool admits_handshake(const Target& target, const std::string& server_name) const;

 private:
  struct Rule {
    std::string text;
    std::string pattern;  // for names; empty in a rule for a range
    std::optional<Range> range;
    uint16_t port = 0;
    AddressScope nearest = AddressScope::this_machine;

    [[nodiscard]] bool covers(const Target& target) const;
  };

  static void add_rule(std::vector<Rule>& rules, std::string text, HostAndPort place, AddressScope nearest);

  mutable std::mutex mutex_;
  std::vector<Rule> allow_;
  std::vector<Rule> deny_;
};

}  // namespace gatesh::egress
