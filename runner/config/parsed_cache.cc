#include "runner/config/parsed_cache.h"

#include "base/files.h"
#include "base/wire.h"
#include "runner/config/cache_slot.h"

namespace gatesh {

void serialize(auto& archive, Setting& setting) {
  archive(setting.shape, setting.key, setting.value, setting.children, setting.line);
}

namespace {

// Raise the last number when Setting, or how YAML is read into it, changes.
constexpr std::string_view kParsedFormat = "gatesh " GATESH_VERSION " settings 2\n";
// Files share slots, so that workspaces that come and go cannot make the cache grow.
constexpr size_t kParsedSlots = 64;

void attach_file(Setting& setting, const std::shared_ptr<const std::string>& file) {
  setting.file = file;
  for (Setting& child : setting.children) attach_file(child, file);
}

}  // namespace

Result<Setting> read_yaml_cached(const std::string& path, Layer layer, const std::string& state_folder) {
  TRY_ASSIGN(const std::string text, read_file(path, kMaxSettingsBytes));
  const std::string slot =
      concat(state_folder, "/parsed/", name_of(layer), '-', std::hash<std::string>{}(path) % kParsedSlots);
  const std::string heading = concat(kParsedFormat, text.size(), '\n', text);
  if (const auto kept = read_cache_slot(slot, heading)) {
    if (auto root = from_wire<Setting>(*kept)) {
      attach_file(*root, std::make_shared<const std::string>(path));
      return root;
    }
  }
  auto root = parse_yaml_settings(text, path);
  // Before the first command has run there is no state, and none is made.
  if (root && is_folder(state_folder)) write_cache_slot(slot, heading, to_wire(*root));
  return root;
}

}  // namespace gatesh
