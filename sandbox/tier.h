// What a sandbox is built from. docs/tiers.md says what each guarantees.
#pragma once

#include <string_view>

namespace gatesh::sandbox {

enum class Tier {
  namespaces,
  // Where namespaces are refused, as in a default container: Landlock and the filter alone.
  landlock,
};

[[nodiscard]] constexpr std::string_view name_of(Tier tier) {
  return tier == Tier::namespaces ? "namespaces" : "landlock";
}

}  // namespace gatesh::sandbox
