#include "runner/settings/sources.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/state_file.h"
#include "runner/settings/parsed_cache.h"

namespace gatesh {
namespace {

class SourceReader {
 public:
  explicit SourceReader(const Places& places) : places_{places} {}

  // Whether the file exists.
  Result<bool> read(Layer layer, std::string path, const std::string& folder) {
    if (std::ranges::find(sources, path, &ConfigSource::path) != sources.end()) return true;
    const bool is_claude_file = path.ends_with(".json");
    auto root = is_claude_file ? read_settings(path) : read_yaml_cached(path, layer, places_.state);
    if (!root && (root.error().code == ENOENT || root.error().code == ENOTDIR)) return false;
    if (!root) return root.error();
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

  Status read_standing() {
    TRY_ASSIGN(auto root, read_saved_choices(places_));
    if (root)
      sources.push_back(
          {Layer::user, false, saved_choices_file(places_), places_.workspace, *std::move(root), true});
    return {};
  }

  Status read_repository() {
    const std::string& top = places_.workspace;
    TRY(read_yaml(Layer::project, top + "/.gatesh", top));
    TRY(read(Layer::project, top + "/.claude/settings.json", top));
    // Local files are not committed, so a linked worktree without its own uses the main checkout's.
    const bool is_linked =
        places_.git && places_.git->own != places_.git->common && file_name(places_.git->common) == ".git";
    const std::string main{is_linked ? parent_path(places_.git->common) : ""};
    TRY_ASSIGN(const bool has_ours, read_yaml(Layer::local, top + "/.gatesh.local", top));
    if (is_linked && !has_ours) TRY(read_yaml(Layer::local, main + "/.gatesh.local", top));
    TRY_ASSIGN(const bool has_theirs, read(Layer::local, top + "/.claude/settings.local.json", top));
    if (is_linked && !has_theirs) TRY(read(Layer::local, main + "/.claude/settings.local.json", top));
    return {};
  }

  std::vector<ConfigSource> sources;

 private:
  const Places& places_;
};

}  // namespace

std::string saved_choices_file(const Places& places) { return places.project_state() + "/standing.json"; }

Result<std::optional<Setting>> read_saved_choices(const Places& places) {
  const std::string file = saved_choices_file(places);
  auto root = read_settings(file);
  if (!root && (root.error().code == ENOENT || root.error().code == ENOTDIR)) return std::optional<Setting>{};
  if (!root) return Error{.cause = root.error().cause, .remedy = "mend the file, or delete it"};
  if ((*root)["version"].number().value_or(0) != kStateFormatVersion) return unknown_format(file);
  const auto& modes = (*root)["modes"].children;
  if (const auto own = std::ranges::find(modes, places.workspace, &Setting::key); own != modes.end()) {
    Setting mode = *own;
    mode.key = "mode";
    root->children.push_back(std::move(mode));
  }
  std::erase_if(root->children,
                [](const Setting& entry) { return is_one_of(entry.key, {"version", "modes"}); });
  return std::optional{*std::move(root)};
}

Result<std::vector<ConfigSource>> read_config_sources(const Places& places, const Environment& environment,
                                                      const ManagedFolders& managed) {
  SourceReader reader{places};
  TRY(reader.read_managed(managed));
  TRY(reader.read_yaml(Layer::user, places.config + "/config", places.config));
  const std::string chosen = expand_home(environment.get("CLAUDE_CONFIG_DIR"), places.home);
  const std::string claude =
      chosen.starts_with('/') ? absolute_path("/", chosen) : join_path(places.home, ".claude");
  TRY(reader.read(Layer::user, claude + "/settings.json", claude));
  if (!places.workspace.empty()) TRY(reader.read_standing());
  if (!places.workspace.empty()) TRY(reader.read_repository());
  return std::move(reader.sources);
}

}  // namespace gatesh
