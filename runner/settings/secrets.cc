#include "runner/settings/secrets.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "base/url.h"
#include "base/word_list.h"

namespace gatesh {
namespace {

constexpr size_t kShortestTelling = 8;

}  // namespace

bool Secrets::are_in(std::string_view text) const {
  return std::ranges::any_of(values, [text](const std::string& value) {
    return value.size() >= kShortestTelling && contains(text, value);
  });
}

void Secrets::take_out_of(Situation& situation) const {
  std::erase_if(situation.environment.entries, [&](const std::string& entry) {
    const std::string_view name = variable_name(entry);
    if (situation.withheld.find(name)) return true;
    // git hands its children the person's own headers in a variable.
    if (!are_in(variable_value(entry)) && !contains(entry, "extraheader'=")) return false;
    situation.withheld.set(name, stand_in_for(variable_value(entry)));
    return true;
  });
}

void Secrets::take_out_of(Strings& words) const {
  for (std::string& word : words)
    for (const std::string& value : values)
      if (value.size() >= kShortestTelling && contains(word, value)) {
        const std::string stand_in = stand_in_for(value);
        boost::replace_all(word, value, stand_in.empty() ? "withheld" : stand_in);
      }
}

Environment Secrets::stand_ins() const {
  Environment stand_ins;
  for (const std::string& entry : withheld.entries)
    stand_ins.entries.push_back(concat(variable_name(entry), '=', stand_in_for(variable_value(entry))));
  return stand_ins;
}

std::string stand_in_for(std::string_view secret) {
  const Url address = parse_address(secret);
  if (address.scheme.empty()) return {};
  // Other services put their token wherever they like, and a slash in a password moves it into the path.
  constexpr WordList kDatabases{
      "*postgres* *mysql* *mariadb* *sqlite* mongodb* redis* amqp* *mssql* *sqlserver* *oracle* clickhouse* "
      "cockroach* cassandra* neo4j* bolt* file"};
  const bool is_database = kDatabases.matches(address.scheme);
  const bool is_host_clear =
      !contains(split_url(secret).rest, "@") && !contains(address.host, ";") &&
      (is_database || address.scheme.starts_with("http") || contains(address.host, "."));
  if (!is_host_clear) return make_url(address.scheme, "withheld.invalid");
  const std::string path = address.path.substr(0, address.path.find_first_of(":;="));
  return make_url(address.scheme, address.host, address.port) + (is_database ? path : "");
}

}  // namespace gatesh
