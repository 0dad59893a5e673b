#include "runner/settings/profile/walls.h"

#include "base/credentials.h"
#include "base/files.h"
#include "base/git_quirks.h"
#include "base/paths.h"

namespace gatesh {
namespace {

void add_paths(Strings& list, const Strings& written, const Places& places) {
  list.reserve(list.size() + written.size());
  for (const std::string& path : written) {
    if (path.starts_with('/') || path.starts_with('~') || !places.workspace.empty())
      list.push_back(absolute_path(places.workspace, expand_home(path, places.home)));
  }
}

// A program in X/bin usually needs the rest of X. But some folders mix programs with caches and keys, or
// are a project of the person's, so X must look like an installation.
std::string installation_of(const std::string& folder, const Places& places) {
  const std::string parent{parent_path(folder)};
  const std::string_view name = relative_to(parent, places.home);
  if (!is_one_of(file_name(folder), {"bin", "sbin", "shims", "condabin"}) || is_within(places.home, parent) ||
      is_within(places.workspace, parent) ||
      is_one_of(name, {".local", ".cargo", "go", ".bun", ".deno", "/tmp"}))
    return folder;
  for (const char* mark : {"/lib", "/libexec", "/versions"})
    if (entry_info(parent + mark))
      return entry_info(parent + "/.git") && !name.starts_with('.') ? folder : parent;
  return folder;
}

void add_toolchains(Walls& walls, const Places& places, const Environment& callers) {
  const auto add = [&](std::string_view written, bool with_installation) {
    const std::string path = absolute_path("/", written);
    if (!written.starts_with('/') || is_within(places.home, path) || path == "/tmp" ||
        is_within(places.workspace, path) || is_within(path, places.workspace) ||
        is_within_any(path, walls.read))
      return;
    walls.read.push_back(with_installation ? installation_of(path, places) : path);
  };
  for (const std::string_view name :
       {"ASDF_DATA_DIR", "CONDA_PREFIX", "CURL_CA_BUNDLE", "DOTNET_ROOT", "GIT_SSL_CAINFO", "GOROOT",
        "JAVA_HOME", "NODE_EXTRA_CA_CERTS", "NVM_DIR", "PIP_CERT", "PYENV_ROOT", "REQUESTS_CA_BUNDLE",
        "RUSTUP_HOME", "SSL_CERT_DIR", "SSL_CERT_FILE", "VIRTUAL_ENV"})
    add(callers.get(name), false);
  for (const std::string_view folder : split(callers.get("PATH"), ':')) add(folder, true);
  // Each of conda's environments by itself, so that new ones can be made beside them in the private home.
  const auto add_environments = [&add](const std::string& folder) {
    for (const std::string& name : list_folder(folder).value_or({}))
      if (!name.starts_with('.')) add(join_path(folder, name), false);
  };
  if (const auto root = callers.find("MAMBA_ROOT_PREFIX")) add_environments(concat(*root, "/envs"));
  if (callers.find("CONDA_EXE")) add_environments(places.home + "/.conda/envs");
}

void add_git_folders(Walls& walls, const Places& places, Strings& workspace_access) {
  if (!places.git) return;
  const auto& [own, common] = *places.git;
  if (!is_within(common, places.workspace)) workspace_access.push_back(common);
  if (common != places.workspace + "/.git") {
    walls.protect.emplace_back(common, "hooks");
    walls.protect.emplace_back(common, "modules/**/hooks");
  }
  // These belong to the main checkout.
  if (own != common)
    for (const char* name : {"HEAD", "index"}) walls.protect.emplace_back(common, name);

  const GitSettings settings = parse_git_config(read_file(common + "/config").value_or("")).value_or({});
  for (const GitSetting& setting : settings) {
    if (setting.key != "core.hookspath" && !is_include(setting)) continue;
    const std::string path = absolute_path(is_include(setting) ? common : places.workspace,
                                           expand_home(setting.value, places.home));
    if (path == places.workspace || !is_within(path, places.workspace)) continue;
    walls.protect.emplace_back(quirks::folder_of_hook_code(path), "");
  }
}

void hide_credential_stores(Walls& walls, const Policy& policy) {
  Strings open = walls.write;
  open.insert(open.end(), walls.read.begin(), walls.read.end());
  std::erase_if(open, [&walls](const std::string& path) {
    return !is_within(path, walls.home) && !is_within(walls.home, path);
  });
  walls.hidden = credential_store_paths(walls.home, open);
  for (const ToolFacts& tool : policy.tool_facts)
    for (const std::string& file : tool.credential_files) {
      const std::string path = absolute_path("/", expand_home(file, walls.home));
      const bool is_projects = walls.is_in_workspace(path) || is_within(walls.workspace, path);
      if (is_store(file, credential_stores(), credential_uses()) && !is_projects &&
          !is_within_any(path, walls.hidden))
        walls.hidden.push_back(path);
    }
  // Some tools install themselves beside their token, as in ~/.fly/bin.
  for (const std::string& folder : walls.read) {
    const std::string store{folder.ends_with("/bin") ? parent_path(folder) : ""};
    if (std::erase(walls.hidden, store) == 0) continue;
    for (const std::string& name : list_folder(store).value_or({}))
      if (name != "bin") walls.hidden.push_back(join_path(store, name));
  }
}

}  // namespace

Walls build_walls(const Profile& profile, const Config& config, const Places& places,
                  const Environment& callers) {
  Walls walls{.workspace = places.workspace,
              .home = places.home,
              .state = places.state,
              .private_home = places.project_state() + "/home",
              .unreadable = config.unreadable,
              .unwritable = config.unwritable};
  walls.tool_folders = {places.home + "/go/pkg", places.home + "/go/bin"};
  if (const std::string root{callers.get("MAMBA_ROOT_PREFIX")}; is_within(parent_path(root), places.home))
    walls.tool_folders.push_back(root);
  if (profile.is_for_jobs) walls.tool_folders = {places.home};
  Strings& changeable = profile.writes_workspace ? walls.write : walls.read;
  if (!places.workspace.empty()) changeable.push_back(places.workspace);
  add_git_folders(walls, places, changeable);
  // Claude Code keeps whole checkouts in its own folder, which is otherwise protected.
  if (const std::string trees = places.workspace + "/.claude/worktrees"; places.git && entry_info(trees))
    changeable.push_back(trees);
  Strings listed = config.filesystem.write;
  add_paths(listed, profile.filesystem.write, places);
  // A link that a command could have rewritten must not choose what is opened.
  // One that is not there has no mount, so what a command made at it would land in the private home.
  for (const std::string& path : listed)
    if (is_within_any(parent_path(path), changeable))
      changeable.push_back(path);
    else if (target_info(path))
      changeable.push_back(real_path(path));

  add_paths(walls.read, profile.filesystem.read, places);
  add_paths(walls.read, config.filesystem.read, places);
  add_toolchains(walls, places, callers);

  hide_credential_stores(walls, config.policy);
  add_paths(walls.hidden, profile.hidden, places);
  // The person may open a credential store by naming it.
  std::erase_if(walls.hidden, [&](const std::string& store) {
    const auto is_in_store = [&store](const std::string& path) { return is_within(path, store); };
    return std::ranges::any_of(config.filesystem.read, is_in_store) ||
           std::ranges::any_of(listed, is_in_store);
  });
  walls.hidden.push_back(places.state);
  walls.hidden.push_back(places.config);
  for (const std::string& pattern : profile.protect) {
    if (pattern.starts_with("~/"))
      walls.protect.emplace_back(places.home, pattern.substr(2));
    else if (pattern.starts_with('/') || !places.workspace.empty())
      walls.protect.emplace_back(pattern.starts_with('/') ? "/" : places.workspace, pattern);
  }
  for (const std::string& name : places.workspace.empty() ? Strings{} : profile.editor_folders)
    walls.protect.emplace_back(walls.editor_folders.emplace_back(absolute_path(places.workspace, name)), "");
  if (config.profile.starts_with('/')) walls.protect.emplace_back(config.profile, "");
  return walls;
}

}  // namespace gatesh
