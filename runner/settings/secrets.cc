#include "runner/settings/secrets.h"

#include <algorithm>

#include "base/url.h"

namespace gatesh {

bool Secrets::are_in(std::string_view text) const {
  constexpr size_t kShortestTelling = 8;
  return std::ranges::any_of(values, [text](const std::string& value) {
    return value.size() >= kShortestTelling && contains(text, value);
  });
}

void Secrets::take_out_of(Situation& situation) const {
  std::erase_if(situation.environment.entries, [&](const std::string& entry) {
    const std::string_view name = variable_name(entry);
    if (situation.withheld.find(name)) return true;
    if (!are_in(variable_value(entry))) return false;
    situation.withheld.set(name, stand_in_for(variable_value(entry)));
    return true;
  });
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
  // A webhook's path is its secret.
  return make_url(address.scheme, address.host, address.port) +
         (address.scheme.starts_with("http") ? "" : address.path);
}

}  // namespace gatesh
