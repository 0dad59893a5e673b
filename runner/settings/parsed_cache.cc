#include "runner/settings/parsed_cache.h"

#include "base/files.h"
#include "base/wire.h"
#include "runner/settings/cache_slot.h"

namespace gatesh {

void serialize(auto& archive, Setting& setting) {
  archive(setting.shape, setting.key, setting.value, setting.children, setting.line);
}

namespace {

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
  if (const auto kept = read_cache_slot(slot, text)) {
    if (auto root = from_wire<Setting>(*kept)) {
      attach_file(*root, std::make_shared<const std::string>(path));
      return root;
    }
  }
  auto root = parse_yaml_settings(text, path);
  // Before the first command has run there is no state, and none is made.
  if (root && is_folder(state_folder)) write_cache_slot(slot, text, to_wire(*root));
  return root;
}

}  // namespace gatesh
