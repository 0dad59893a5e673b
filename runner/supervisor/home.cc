#include "runner/supervisor/home.h"

#include <map>
#include <mutex>

#include "base/files.h"
#include "base/git_config_text.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "runner/authority/grants/registries.h"
#include "runner/settings/git_settings.h"
#include "runner/supervisor/live_shell.h"
#include "sandbox/view/private_folders.h"

namespace gatesh {
namespace {

bool is_secret_setting(const GitSetting& setting) {
  const std::string_view name = std::string_view{setting.key}.substr(setting.key.rfind('.') + 1);
  return setting.key.starts_with("credential.") || is_one_of(name, {"extraheader", "smtppass", "pass"}) ||
         (name != "signingkey" && is_secret_name(name)) || mask_secrets(setting.key) != setting.key ||
         (name != "signingkey" && mask_secrets(setting.value) != setting.value);
}

GitSettings without_secrets(std::string_view text) {
  GitSettings settings = parse_git_config(text).value_or({});
  std::erase_if(settings, is_secret_setting);
  return settings;
}

class SettingsCopier {
 public:
  explicit SettingsCopier(const Walls& walls) : walls_{walls} {}

  // git dies on an include that it may not read, so those are copied too, beside the copy that names them.
  Status copy_git_settings(const std::string& path, const std::string& copy_at, int depth = 0) {
    const auto text = depth <= 10 ? read_file(path) : Error{};
    if (!text) return {};
    GitSettings copy = without_secrets(*text);
    for (GitSetting& setting : copy) {
      if (!is_include(setting)) continue;
      const std::string included = absolute_path(parent_path(path), expand_home(setting.value, walls_.home));
      setting.value = included;
      if (is_within_any(real_path(included), walls_.write)) continue;
      setting.value = ".included-" + digest(included, 16);
      TRY(copy_git_settings(included, join_path(parent_path(copy_at), setting.value), depth + 1));
    }
    return write_if_changed(copy_at, git_config_text(copy));
  }

  Status copy_package_settings(const std::string& path) {
    const auto text = read_file(path, kMebibyte);
    return text && is_replaced_in_home(path, walls_) ? write_if_changed(path, grants::without_secrets(*text))
                                                     : Status{};
  }

 private:
  // What commands change in the copy lasts until the person changes the original.
  Status write_if_changed(const std::string& path, const std::string& copy) {
    const std::string last_copied = concat(parent_path(walls_.private_home), "/copied/", digest(path, 16));
    if (read_file(last_copied).value_or("-") == copy &&
        entry_info(join_path(walls_.private_home, relative_to(path, walls_.home))))
      return {};
    TRY(sandbox::write_private_file(walls_.private_home, concat('/', relative_to(path, walls_.home)), copy));
    return replace_file(last_copied, copy);
  }

  const Walls& walls_;
};

// pnpm cannot link from the private home, and would move its store into node_modules. It then refuses to
// change what the person installed, which names the usual store.
Status pin_pnpm_store(const Person& person) {
  const Walls& walls = person.walls;
  const std::string_view chosen = person.environment.get("PNPM_HOME");
  const std::string store =
      chosen.empty() ? walls.home + "/.local/share/pnpm/store" : join_path(chosen, "store");
  if (!walls.replaces_folders || !walls.is_private(store)) return {};
  for (const auto& [file, key] : {std::pair{"/.config/pnpm/config.yaml", "storeDir: "},
                                  std::pair{"/.config/pnpm/rc", "store-dir="}})  // before pnpm 11
    if (!entry_info(walls.private_home + file))
      TRY(sandbox::write_private_file(walls.private_home, file, concat(key, store, '\n')));
  return {};
}

// Whatever it is told to do, npm asks its registry for a newer npm unless this file is fresh. The sandbox
// would refuse that, and the person would be asked about it.
Status skip_npm_update_check(const Walls& walls) {
  if (walls.replaces_folders && !walls.is_private(walls.home + "/.npm")) return {};
  return sandbox::write_private_file(walls.private_home, "/.npm/_update-notifier-last-checked", "");
}

}  // namespace

std::vector<sandbox::StandInFile> stand_in_files(const Walls& walls) {
  if (walls.home == "/") return {};
  std::vector<sandbox::StandInFile> files{
      {walls.home + "/.bash_profile",
       "[ -z \"${GATESH_PATH:-}\" ] || export PATH=$GATESH_PATH\n. ~/.bashrc\n"},
      {walls.home + "/.bashrc", interactive_start_up()},
      {walls.home + "/.bash_logout", ""}};
  for (const std::string& path : walls.git_includes)
    files.push_back({path, git_config_text(without_secrets(read_file(path, kMebibyte).value_or("")))});
  return files;
}

Status copy_persons_settings(const Context& context) {
  const Walls& walls = context.situation.walls;
  const Strings originals{walls.home + "/.gitconfig", git_settings_folder(context.person()) + "/config"};
  constexpr int64_t kHour = 3'600'000;
  std::string stamp = concat(milliseconds_now() / kHour, ' ');
  for (const std::string& path : originals)
    if (const auto info = target_info(path))
      stamp += concat(info->st_ctim.tv_sec, '.', info->st_ctim.tv_nsec, ' ');

  static std::mutex mutex;
  static std::map<std::string, std::string> copied_at;
  const std::scoped_lock lock{mutex};
  if (copied_at[walls.private_home] == stamp) return {};
  SettingsCopier copier{walls};
  for (const std::string& path : originals)
    if (is_within(path, walls.home) && walls.is_private(path)) TRY(copier.copy_git_settings(path, path));
  std::ignore = skip_npm_update_check(walls);
  copied_at[walls.private_home] = stamp;
  return {};
}

Status copy_package_settings(std::string_view kind, const Person& person) {
  SettingsCopier copier{person.walls};
  for (const PackageSettings& settings : credential_uses().package_settings)
    if (settings.kind == kind) TRY(copier.copy_package_settings(persons_file(settings, person)));
  return kind == "npm" ? pin_pnpm_store(person) : Status{};
}

bool is_replaced_in_home(std::string_view path, const Walls& walls) {
  return is_within(path, walls.home) && (!walls.replaces_folders || walls.is_private(path));
}

}  // namespace gatesh
