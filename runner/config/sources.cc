#include "runner/config/sources.h"

#include "base/files.h"
#include "base/paths.h"

namespace gatesh {
namespace {

class SourceReader {
 public:
  // Whether the file exists.
  Result<bool> read(Layer layer, std::string path, const std::string& folder) {
    if (std::ranges::find(sources, path, &ConfigSource::path) != sources.end()) return true;
    auto root = read_settings(path);
    if (!root && (root.error().code == ENOENT || root.error().code == ENOTDIR)) return false;
    TRY(root);
    const bool is_claude_file = path.ends_with(".json");
    sources.push_back({layer, is_claude_file, std::move(path), folder, *std::move(root)});
    return true;
  }

  // `stem`.yaml, or `stem`.yml, which would otherwise be passed over with its deny rules.
  Result<bool> read_yaml(Layer layer, const std::string& stem, const std::string& folder) {
    TRY_ASSIGN(const bool exists, read(layer, stem + ".yaml", folder));
    return exists ? Result{true} : read(layer, stem + ".yml", folder);
  }

  Status read_managed(const ManagedFolders& managed) {
    TRY(read_yaml(Layer::managed, managed.gatesh + "/config", managed.gatesh));
    TRY(read(Layer::managed, managed.claude + "/managed-settings.json", managed.claude));
    const std::string drop_ins = managed.claude + "/managed-settings.d";
    Strings names = list_folder(drop_ins).value_or({});
    std::ranges::sort(names);
    for (const std::string& name : names)
      if (name.ends_with(".json") && !name.starts_with('.'))
        TRY(read(Layer::managed, join_path(drop_ins, name), managed.claude));
    return {};
  }

  Status read_repository(const Places& places) {
    const std::string& top = places.workspace;
    TRY(read_yaml(Layer::project, top + "/.gatesh", top));
    TRY(read(Layer::project, top + "/.claude/settings.json", top));
    // Local files are not committed, so a linked worktree without its own uses the main checkout's.
    const bool is_linked =
        places.git && places.git->own != places.git->common && file_name(places.git->common) == ".git";
    const std::string main{is_linked ? parent_path(places.git->common) : ""};
    TRY_ASSIGN(const bool has_ours, read_yaml(Layer::local, top + "/.gatesh.local", top));
    if (is_linked && !has_ours) TRY(read_yaml(Layer::local, main + "/.gatesh.local", top));
    TRY_ASSIGN(const bool has_theirs, read(Layer::local, top + "/.claude/settings.local.json", top));
    if (is_linked && !has_theirs) TRY(read(Layer::local, main + "/.claude/settings.local.json", top));
    return {};
  }

  std::vector<ConfigSource> sources;
};

}  // namespace

Result<std::vector<ConfigSource>> read_config_sources(const Places& places, const Environment& environment,
                                                      const ManagedFolders& managed) {
  SourceReader reader;
  TRY(reader.read_managed(managed));
  TRY(reader.read_yaml(Layer::user, places.config + "/config", places.config));
  const std::string chosen = expand_home(environment.get("CLAUDE_CONFIG_DIR"), places.home);
  const std::string claude =
      chosen.starts_with('/') ? absolute_path("/", chosen) : join_path(places.home, ".claude");
  TRY(reader.read(Layer::user, claude + "/settings.json", claude));
  if (!places.workspace.empty()) TRY(reader.read_repository(places));
  return std::move(reader.sources);
}

}  // namespace gatesh
