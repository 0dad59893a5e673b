// DNS queries, as a sandboxed program sends them to the resolver.
#include <arpa/nameser.h>

#include "base/byte_reader.h"
#include "sandbox/egress/dns.h"
#include "tests/fuzz/target.h"

namespace gatesh::fuzz {
namespace {

std::string dns_query(std::string_view name, size_t type) {
  std::string query = concat("id", two_bytes(0x0100), two_bytes(1), std::string(6, '\0'));
  for (const std::string_view label : split(name, '.'))
    query += concat(static_cast<char>(label.size()), label);
  return concat(query, '\0', two_bytes(type), two_bytes(ns_c_in));
}

Strings dns_seeds() {
  const std::string label(NS_MAXLABEL, 'a');
  return {dns_query("example.com", ns_t_a),
          dns_query("_Api.Example.COM", ns_t_aaaa),
          dns_query("shop.localhost", ns_t_a),
          dns_query("nowhere.invalid", ns_t_txt),
          dns_query("1.2.0.192.in-addr.arpa", ns_t_ptr),
          dns_query(concat(label, '.', label, '.', label, '.', label.substr(2)), ns_t_aaaa)};
}

void answer_query(std::string_view query) {
  egress::StandInNames names;
  const auto reply = answer_dns(query, names);
  if (!reply) return;
  REQUIRE(reply->size() <= NS_PACKETSZ && reply->starts_with(query.substr(0, 2)));
  REQUIRE(answer_dns(query, names) == reply);
  // Or two resolvers could keep each other busy for ever.
  REQUIRE(!answer_dns(*reply, names));
}

}  // namespace

Target dns_target() { return {dns_seeds, answer_query, 10'000}; }

}  // namespace gatesh::fuzz
