#include "classifier/effects/destination.h"

#include <charconv>

#include "base/gate/tool_table.h"
#include "base/hosts.h"
#include "base/text.h"
#include "base/url.h"

namespace gatesh::effects {
namespace {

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

bool is_remote_path(std::string_view word) { return parse_remote_path(word).has_value(); }

bool names_production(std::string_view name) {
  std::string words = to_lower(name);
  std::ranges::replace_if(words, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
  if (contains(words, "non prod") || contains(words, "pre prod")) return false;
  return std::ranges::any_of(split(words, ' '), [](std::string_view word) {
    return is_one_of(word, {"prod", "production", "prd", "live", "proddb"});
  });
}

Place place_of_host(std::string_view host) {
  if (is_loopback(host)) return Place::local;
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
  const bool is_url = holds_url(text);
  if (tools::matches("file:*|sqlite*:*|unix:*|duckdb:*", text)) return Place::local;
  // A cluster or stage has no dots, so `kind-words.example.com` is not one.
  if (!is_url &&
      (tools::matches(kFiles, text) || (!contains(text, ".") && (tools::matches(kLocalClusters, text) ||
                                                                 tools::matches(kLocalStages, text)))))
    return Place::local;
  const Url address = parse_address(text);
  if (address.host.empty() || place_of_host(address.host) == Place::local) return Place::local;
  return names_production(is_url ? address.host + address.path : text) ? Place::production : Place::remote;
}

}  // namespace gatesh::effects
