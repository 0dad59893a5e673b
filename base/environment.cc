#include "base/environment.h"

#include <unistd.h>

namespace gatesh {

Environment Environment::of_this_process() {
  Environment environment;
  for (char** entry = environ; *entry; ++entry) environment.entries.emplace_back(*entry);
  return environment;
}

std::optional<std::string_view> Environment::find(std::string_view name) const {
  // Of two entries with one name, bash keeps the later.
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry)
    if (entry->starts_with(name) && variable_name(*entry) == name) return variable_value(*entry);
  return std::nullopt;
}

void Environment::set(std::string_view name, std::string_view value) {
  std::string entry = concat(name, '=', value);
  unset(variable_name(entry));
  entries.push_back(std::move(entry));
}

void Environment::unset(std::string_view name) {
  std::erase_if(entries, [name](const std::string& entry) { return variable_name(entry) == name; });
}

}  // namespace gatesh
