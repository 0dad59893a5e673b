#include "sandbox/egress/policy.h"

namespace gatesh::egress {

bool HostPolicy::Rule::covers(const Target& target) const {
  if (port != 0 && port != target.port) return false;
  if (range) return target.address && range->holds(*target.address);
  if (pattern == "localhost" && target.address && target.address->is_loopback()) return true;
  return pattern == "*" || (!target.name.empty() && matches_wildcard(pattern, target.name));
}

void HostPolicy::add_rule(std::vector<Rule>& rules, std::string text, HostAndPort place,
                          AddressScope nearest) {
  const auto range = Range::parse(place.host);
  // "Anywhere" is not meant to include the person's own servers.
  if (place.host == "*") nearest = std::min(nearest, AddressScope::private_network);
  rules.push_back({std::move(text), range ? "" : to_lower(place.host), range, place.port, nearest});
}

HostPolicy::HostPolicy(const Strings& allow, const Strings& deny) {
  for (const auto& [entries, rules] : {std::pair{&allow, &allow_}, std::pair{&deny, &deny_}})
    for (const std::string& entry : *entries)
      if (const auto place = HostAndPort::parse(entry))
        add_rule(*rules, entry, *place, AddressScope::this_machine);
}

void HostPolicy::grant(std::span<const HostGrant> hosts) {
  const std::scoped_lock lock{mutex_};
  for (const HostGrant& granted : hosts) {
    // A long build may earn the same host thousands of times.
    std::string text = concat(granted.host, ' ', granted.port, granted.is_persons_own ? " private" : "");
    const auto place = HostAndPort::parse(granted.host);
    if (place && std::ranges::find(allow_, text, &Rule::text) == allow_.end())
      add_rule(allow_, std::move(text), {place->host, granted.port},
               granted.is_persons_own ? AddressScope::this_machine : AddressScope::internet);
  }
}

std::optional<HostObjection> HostPolicy::objection_to(const Target& target) const {
  const std::scoped_lock lock{mutex_};
  for (const Rule& rule : deny_)
    if (rule.covers(target)) return HostObjection{Traffic::Outcome::denied, rule.text};
  HostObjection objection;
  for (const Rule& rule : allow_) {
    if (!rule.covers(target)) continue;
    if (!target.address || scope_of(*target.address) <= rule.nearest) return std::nullopt;
    objection = {Traffic::Outcome::private_address, target.address->text()};
  }
  return objection;
}

bool HostPolicy::depends_on_address(const Target& target) const {
  const std::scoped_lock lock{mutex_};
  const auto is_about_addresses = [](const Rule& rule) { return rule.range || rule.pattern == "localhost"; };
  const auto opens_all = [&](const Rule& rule) {
    return rule.nearest == AddressScope::this_machine && rule.covers(target);
  };
  return std::ranges::any_of(deny_, is_about_addresses) || std::ranges::none_of(allow_, opens_all);
}

bool HostPolicy::admits_handshake(const Target& target, const std::string& server_name) const {
  if (server_name.empty() || server_name == target.name) return true;
  const auto objection = objection_to({.name = server_name, .port = target.port});
  // Whoever allows an address allows the sites that it serves.
  return !objection || (target.name.empty() && objection->outcome != Traffic::Outcome::denied);
}

}  // namespace gatesh::egress
