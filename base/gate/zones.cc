#include "base/gate/zones.h"

#include <algorithm>
#include <climits>

#include "base/credentials.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "base/word_list.h"

namespace gatesh::zones {
namespace {

constexpr WordList kTemporaryFolders{"/tmp /var/tmp /dev/shm /private/tmp /var/folders /private/var/folders"};
constexpr WordList kSinks{
    "/dev/null /dev/zero /dev/full /dev/random /dev/urandom /dev/std* /dev/tty /dev/fd/* /proc/*/fd/*"};

// The lists below are relative to the home folder, and each entry stands for all that is under it.
constexpr WordList kCaches{
    ".cache .npm .pnpm-store .local/share/pnpm/store .yarn/cache .yarn/berry/cache .bun/install/cache "
    ".cargo/registry .cargo/git go/pkg .m2/repository .gradle/caches .gradle/daemon .ivy2/cache "
    ".nuget/packages "
    ".composer/cache .pub-cache .ccache .node-gyp .conda/pkgs .hex/packages .terraform.d/plugin-cache "
    "Library/Caches Library/Developer/Xcode/DerivedData"};

// The sandbox has a /proc of its own, so the walls need not know these.
constexpr WordList kProcessSecrets{"/proc/*/environ /proc/*/mem /proc/kcore"};

constexpr WordList kPersonalFolders{"Documents Pictures Photos Movies Videos Music Dropbox OneDrive"};
// Personal too, and no place for a project.
constexpr WordList kHistoriesAndProfiles{
    ".*_history .histfile .local/share/fish/fish_history Mail Maildir .mozilla .thunderbird "
    ".config/google-chrome .config/chromium .config/BraveSoftware .config/microsoft-edge .config/Slack "
    ".config/discord .config/Signal Library/Mail Library/Messages Library/Cookies Library/*/Google/Chrome "
    "Library/*/Firefox"};

constexpr WordList kHomeStartup{
    ".bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin "
    ".xprofile .xinitrc .pam_environment .config/fish .config/autostart .config/systemd "
    ".config/environment.d "
    ".local/share/systemd .local/bin bin .ssh .gitconfig .config/git Library/LaunchAgents"};

constexpr WordList kOtherStartup{
    "/etc/cron* /var/spool/cron /etc/systemd /etc/init.d /etc/profile* /etc/bash.bashrc /etc/rc.local "
    "/etc/ld.so.preload */.git/hooks */.git/config"};

constexpr WordList kGateFiles{
    "*/.gatesh.yaml */.gatesh.local.yaml /etc/gatesh */.config/gatesh */.local/state/gatesh */bin/gatesh "
    "*/lib/gatesh */libexec/gatesh"};

constexpr WordList kAgentSettings{
    "*/.claude/settings.json */.claude/settings.local.json */.claude/hooks */.claude.json /etc/claude-code "
    "*/.codex/config.toml */.codex/rules */.gemini/settings.json */.gemini/policies */opencode.json "
    "*/.codex/hooks.json */.gemini/extensions */.gemini/trustedFolders.json */.config/opencode/plugin* "
    "*/opencode.jsonc */.cursor/cli*.json */.cursor/hooks.json"};

// Whether the path, or a folder above it, is on the list.
bool is_under(std::string_view path, WordList list) {
  // No program finds its settings in a folder too long to open, and trying each of those would be quadratic.
  for (size_t end = path.size(); end != 0 && end != std::string_view::npos;
       end = path.rfind('/', std::min<size_t>(end - 1, PATH_MAX)))
    if (list.matches(path.substr(0, end))) return true;
  return false;
}

// The part below a home folder, the person's or anybody's; empty if there is none.
std::string_view below_home(std::string_view path, const Walls& walls) {
  if (is_within(path, walls.home)) return path == walls.home ? "" : relative_to(path, walls.home);
  if (path.starts_with("/root/")) return path.substr(6);
  if (!path.starts_with("/home/") && !path.starts_with("/Users/")) return "";
  const size_t slash = path.find('/', 7);
  return slash == std::string_view::npos ? "" : path.substr(slash + 1);
}

// For a list of credential_stores(). `~` is anybody's home folder.
bool is_in_store(std::string_view path, const Strings& stores, const Walls& walls) {
  const std::string_view below = below_home(path, walls);
  return std::ranges::any_of(stores, [&](std::string_view store) {
    return store.starts_with('~') ? is_under(below, WordList{store.substr(2)})
                                  : is_under(path, WordList{store});
  });
}

bool is_temporary(std::string_view path, const Walls& walls) {
  if (kSinks.matches(path) || (!walls.replaces_folders && walls.is_private(path))) return true;
  // The workspace and the home folder may themselves lie under /tmp.
  if (is_within(walls.workspace, path) || is_within(walls.home, path)) return false;
  return kTemporaryFolders.any([&](std::string_view folder) {
    const bool home_is_nearer = is_within(walls.home, folder) && is_within(path, walls.home);
    return is_within(path, folder) && !home_is_nearer;
  });
}

// The sandbox has its own of these, and the machine's hold sockets and other people's processes.
bool is_kernel_or_runtime(std::string_view path) {
  return is_within(path, "/proc") || is_within(path, "/run") || is_within(path, "/var/run") ||
         is_within(path, "/dev");
}

// Its supervisor's socket is there, and a read-only mount does not stop a connection.
bool reaches_gate_state(const std::string& path, const Walls& walls) {
  if (is_gate_path(path, walls)) return !path.ends_with(".yaml");
  return std::ranges::any_of(walls.hidden, [&](const std::string& store) {
    return is_within(store, path) && is_gate_path(store, walls);
  });
}

}  // namespace

Zone zone_of(std::string_view path, const Walls& walls) {
  if (walls.is_in_workspace(path)) return Zone::workspace;
  if (is_temporary(path, walls)) return Zone::scratch;
  if (is_within_any(path, walls.write)) return Zone::workspace;
  if (!is_within(path, walls.home)) return Zone::system;
  return is_under(below_home(path, walls), kCaches) ? Zone::cache : Zone::home;
}

bool is_credential_path(std::string_view path, const Walls& walls) {
  const Zone zone = zone_of(path, walls);
  if (zone == Zone::workspace || zone == Zone::scratch) return false;
  const CredentialStores& stores = credential_stores();
  const auto is_public = [path](const std::string& part) { return matches_wildcard(part, path); };
  if (std::ranges::any_of(stores.public_parts, is_public)) return false;
  if (is_in_store(path, stores.secret, walls) || is_under(path, kProcessSecrets)) return true;
  if (is_within_any(path, walls.hidden))
    return !path.ends_with("/gatesh/config.yaml") && !is_in_store(path, stores.mixed, walls);
  // Toolchains and caches are full of certificates and test keys.
  return zone != Zone::cache && !is_within_any(path, walls.read) && is_secret_file(path);
}

bool holds_credential_stores(std::string_view path, const Walls& walls) {
  if (is_within(walls.home, path)) return true;
  if (zone_of(path, walls) != Zone::home) return false;
  const auto holds_any = [](std::string_view folder, const Strings& stores) {
    return std::ranges::any_of(
        stores, [folder](const std::string& store) { return store != folder && is_within(store, folder); });
  };
  return holds_any(concat("~/", below_home(path, walls)), credential_stores().secret) ||
         holds_any(path, walls.hidden);
}

bool is_personal_path(std::string_view path, const Walls& walls) {
  return zone_of(path, walls) != Zone::workspace && !is_within_any(path, walls.read) &&
         (is_under(below_home(path, walls), kPersonalFolders) ||
          is_under(below_home(path, walls), kHistoriesAndProfiles));
}

Strings histories_and_profiles(const Walls& walls) {
  Strings paths;
  for (const std::string_view name : split(kHistoriesAndProfiles.words, ' '))
    if (!contains(name, "*")) paths.push_back(join_path(walls.home, name));
  for (const std::string& name : list_folder(walls.home).value_or({}))
    if (kHistoriesAndProfiles.matches(name)) add_once(paths, join_path(walls.home, name));
  return paths;
}

bool is_startup_path(std::string_view path, const Walls& walls) {
  const Zone zone = zone_of(path, walls);
  if (zone == Zone::scratch) return false;
  return is_under(path, kOtherStartup) ||
         (zone != Zone::workspace && is_under(below_home(path, walls), kHomeStartup));
}

bool is_hook_path(std::string_view path) {
  return is_under(path, WordList{"*/.husky */.githooks */.pre-commit-config.yaml */lefthook.y*ml"});
}

bool is_pipeline_path(std::string_view path) {
  return is_under(path,
                  WordList{"*/.github/workflows */CODEOWNERS */.gitlab-ci.yml */.circleci */Jenkinsfile"});
}

bool is_gate_path(std::string_view path, const Walls& walls) {
  if (!contains(path, "gatesh")) return false;
  const Zone zone = zone_of(path, walls);
  if (zone == Zone::workspace) return file_name(path).starts_with(".gatesh.") && is_under(path, kGateFiles);
  if (parent_path(path) == walls.programs && file_name(path).starts_with("gatesh")) return true;
  // The XDG variables can put its settings and state anywhere.
  const auto is_its_own = [path](const std::string& folder) {
    return file_name(folder) == "gatesh" && is_within(path, folder);
  };
  return std::ranges::any_of(walls.hidden, is_its_own) ||
         (zone != Zone::scratch && is_under(path, kGateFiles));
}

bool is_agent_settings_path(std::string_view path, const Walls& walls) {
  return zone_of(path, walls) != Zone::scratch && is_under(path, kAgentSettings);
}

bool is_new_editor_preferences(const std::string& path, std::string_view command, const Walls& walls) {
  constexpr WordList kActive{
      "path command exec terminal task shell args env trust approve tools server runtime \\u \\x $( `"};
  return WordList{"*/.vscode/settings.json */.vscode/extensions.json"}.matches(path) &&
         zone_of(path, walls) == Zone::workspace && !entry_info(path) &&
         !kActive.any([text = to_lower(command)](std::string_view word) { return contains(text, word); });
}

bool is_place_for_new_neighbour(const std::string& path, const Situation& situation) {
  const Walls& walls = situation.walls;
  const std::string_view folder = parent_path(path);
  const bool is_beside = !walls.workspace.empty() && folder == parent_path(walls.workspace) && folder != "/";
  const bool is_at_home = is_within(folder, walls.home) &&
                          is_one_of(relative_to(folder, walls.home), {".", "Desktop", "Downloads", "tmp"});
  const auto is_searched = [&path](std::string_view programs) {
    return programs.starts_with('/') && is_within(real_path(programs), path);
  };
  return (is_beside || is_at_home) && !is_looked_for_above(file_name(path)) &&
         !is_within_any(path, walls.read) && !is_startup_path(path, walls) &&
         (!is_personal_path(path, walls) || (is_beside && folder != walls.home)) &&
         std::ranges::none_of(split(situation.environment.get("PATH"), ':'), is_searched);
}

std::string new_neighbour_for(const std::string& path, const Situation& situation) {
  std::string missing;
  for (std::string next = path; !entry_info(next) && next != "/"; next = parent_path(missing)) missing = next;
  // A command whose own folder has been deleted does not mean to make it again.
  return !missing.empty() && !is_within(situation.folder, missing) &&
                 is_place_for_new_neighbour(missing, situation)
             ? missing
             : "";
}

bool can_be_opened(const std::string& path, const Walls& walls) {
  const Zone zone = zone_of(path, walls);
  return zone != Zone::scratch && zone != Zone::cache && !is_kernel_or_runtime(path) &&
         !is_within(walls.home, path) && !reaches_gate_state(path, walls);
}

bool is_sensitive(const std::string& path, const Walls& walls) {
  return has(walls.hidden, path) || is_credential_path(path, walls) || holds_credential_stores(path, walls) ||
         is_personal_path(path, walls);
}

}  // namespace gatesh::zones
