#include "base/gate/policy.h"

#include <array>

namespace gatesh {
namespace {

constexpr std::array<std::string_view, 4> kModeNames{"manual", "acceptEdits", "auto", "bypassPermissions"};
constexpr std::array<std::string_view, 5> kLayerNames{"built in", "managed", "user", "project", "local"};

}  // namespace

void Policy::add_tables(std::vector<tools::Table> more) {
  for (tools::Table& table : more) {
    // It takes on the other table's rules, and so what they need, but is not that sort of program.
    ToolFacts extended = gatesh::tool_facts(table.extends);
    extended.traits.clear();
    tool_facts.emplace_back(table.facts).add(extended);
    tables.push_back(std::move(table));
  }
}

std::string_view name_of(Mode mode) { return kModeNames.at(static_cast<size_t>(mode)); }
std::string_view name_of(Layer layer) { return kLayerNames.at(static_cast<size_t>(layer)); }

std::optional<Mode> mode_named(std::string_view name) {
  for (size_t index = 0; index < kModeNames.size(); ++index)
    if (to_lower(name) == to_lower(kModeNames[index])) return static_cast<Mode>(index);
  return std::nullopt;
}

std::string Origin::text() const {
  if (file.empty()) return std::string{name_of(layer)};
  return line > 0 ? concat(file, ':', line) : file;
}

bool ProseList::keeps_defaults() const {
  return std::ranges::any_of(entries, [](const ProseEntry& entry) { return entry.text == kDefaultsEntry; });
}

}  // namespace gatesh
