#include "classifier/effects/destination.h"

#include <arpa/inet.h>

#include <charconv>

#include "base/text.h"
#include "classifier/tools/table.h"

namespace gatesh::effects {
namespace {

uint16_t default_port(std::string_view scheme) {
  if (is_one_of(scheme, {"https", "wss"})) return 443;
  if (is_one_of(scheme, {"http", "ws"})) return 80;
  if (is_one_of(scheme, {"ssh", "sftp", "scp", "git+ssh"})) return 22;
  return scheme == "git" ? 9418 : 0;
}

// The value of `host=` in a connection string or a query.
std::optional<std::string_view> host_setting(std::string_view text) {
  for (const std::string_view key : {"hostaddr=", "host=", "server="}) {
    const size_t found = text.find(key);
    if (found == std::string_view::npos || (found > 0 && !contains("?&; ", text.substr(found - 1, 1))))
      continue;
    const std::string_view value = text.substr(found + key.size());
    return value.substr(0, value.find_first_of("&; "));
  }
  return std::nullopt;
}

}  // namespace

Address parse_address(std::string_view text) {
  Address address;
  if (const size_t end = text.find("://"); end != std::string_view::npos && end < text.find_first_of("/?#")) {
    address.scheme = to_lower(text.substr(0, end));
    text.remove_prefix(end + 3);
  }
  std::string_view authority = text.substr(0, text.find_first_of("/?#"));
  std::string_view path = text.substr(authority.size());
  if (const size_t at = authority.rfind('@'); at != std::string_view::npos) authority.remove_prefix(at + 1);
  const bool bracketed = authority.starts_with('[') && contains(authority, "]");
  const bool bare_ipv6 = !bracketed && address.scheme.empty() && authority.starts_with("::");
  const size_t colon =
      bare_ipv6 ? std::string_view::npos : authority.find(':', bracketed ? authority.find(']') : 0);
  address.host =
      to_lower(bracketed ? authority.substr(1, authority.find(']') - 1) : authority.substr(0, colon));
  if (address.host.ends_with('.')) address.host.pop_back();
  address.port = default_port(address.scheme);
  if (colon != std::string_view::npos) {
    const std::string_view after = authority.substr(colon + 1);
    const auto [end, problem] = std::from_chars(after.data(), after.data() + after.size(), address.port);
    if (address.scheme.empty() && (problem != std::errc{} || end != after.data() + after.size())) {
      address.port = 0;
      path = {after.data(), after.size() + path.size()};
    }
  }
  address.path = path.substr(0, path.find_first_of("?#"));
  return address;
}

bool is_remote_path(std::string_view word) {
  const size_t colon = word.find(':');
  return colon != std::string_view::npos && colon > 0 && colon < word.find('/') && !word.starts_with("file:");
}

bool names_production(std::string_view name) {
  std::string words = to_lower(name);
  std::ranges::replace_if(words, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
  if (contains(words, "non prod") || contains(words, "pre prod")) return false;
  return std::ranges::any_of(split(words, ' '), [](std::string_view word) {
    return is_one_of(word, {"prod", "production", "prd", "live", "proddb"});
  });
}

Place place_of_host(std::string_view host) {
  in_addr address{};
  const bool loopback = ::inet_aton(std::string{host}.c_str(), &address) != 0 &&
                        (address.s_addr == 0 || ntohl(address.s_addr) >> 24 == 127);
  if (loopback || tools::matches("localhost|*.localhost|::1|::|ip6-localhost", host)) return Place::local;
  return names_production(host) ? Place::production : Place::remote;
}

Place place_of(std::string_view where) {
  const std::string text = to_lower(where.starts_with("jdbc:") ? where.substr(5) : where);
  if (const auto host = host_setting(text))
    return host->starts_with('/') ? Place::local : place_of_host(*host);
  constexpr std::string_view kFiles =
      "/*|./*|../*|~/*|file:*|sqlite*:*|unix:*|duckdb:*|h2:*|:memory:|*.db|*.sqlite*|*.duckdb|*.sock";
  constexpr std::string_view kLocalClusters =
      "kind|kind-*|k3d-*|minikube|docker-desktop|docker-for-desktop|rancher-desktop|orbstack|colima*|"
      "microk8s|desktop-linux";
  constexpr std::string_view kLocalStages = "local|dev|development|test|testing|localstack";
  const bool is_url = contains(text, "://");
  if (tools::matches("file:*|sqlite*:*|unix:*|duckdb:*", text)) return Place::local;
  // A cluster or stage has no dots, so `kind-words.example.com` is not one.
  if (!is_url &&
      (tools::matches(kFiles, text) || (!contains(text, ".") && (tools::matches(kLocalClusters, text) ||
                                                                 tools::matches(kLocalStages, text)))))
    return Place::local;
  const Address address = parse_address(text);
  if (address.host.empty() || place_of_host(address.host) == Place::local) return Place::local;
  return names_production(is_url ? address.host + address.path : text) ? Place::production : Place::remote;
}

}  // namespace gatesh::effects
