#include "runner/settings/cache_slot.h"

#include "base/files.h"
#include "base/installation.h"

namespace gatesh {
namespace {

std::string slot_heading(std::string_view source) {
  return concat("gatesh ", build_identity(), ' ', source.size(), '\n', source);
}

// A power cut can turn a file's end into zeros, and those would read as empty lists of rules.
std::string slot_checksum(std::string_view value) {
  return concat(std::hash<std::string_view>{}(value), '\n');
}

}  // namespace

std::optional<std::string> read_cache_slot(const std::string& slot, std::string_view source) {
  const std::string heading = slot_heading(source);
  const auto kept = read_file(slot);
  if (!kept || !kept->starts_with(heading)) return std::nullopt;
  const std::string_view rest = std::string_view{*kept}.substr(heading.size());
  const std::string_view value = rest.substr(rest.find('\n') + 1);
  return rest.starts_with(slot_checksum(value)) ? std::optional{std::string{value}} : std::nullopt;
}

void write_cache_slot(const std::string& slot, std::string_view source, std::string_view value) {
  (void)replace_file(slot, concat(slot_heading(source), slot_checksum(value), value));
}

}  // namespace gatesh
