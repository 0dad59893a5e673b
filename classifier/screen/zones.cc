#include "classifier/screen/zones.h"

#include <algorithm>
#include <climits>

#include "base/paths.h"
#include "classifier/evidence/word_list.h"
#include "classifier/secrets/secrets.h"

namespace gatesh::screen {
namespace {

using evidence::WordList;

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

constexpr WordList kCredentialStores{
    ".ssh .gnupg .aws .azure .kube .docker/config.json .netrc .npmrc .yarnrc.yml .pypirc .pgpass .my.cnf "
    ".git-credentials .vault-token .password-store .oci .s3cfg .boto .databrickscfg .terraformrc "
    ".terraform.d/credentials* .pulumi/credentials* .cargo/credentials* .gem/credentials .m2/settings* "
    ".gradle/gradle.properties .composer/auth.json .fly .config/gcloud .config/gh/hosts.yml .config/hub "
    ".config/glab-cli .config/doctl .config/op .config/rclone .config/sops .config/netlify .config/stripe "
    ".config/git/credentials .config/containers/auth.json .config/pypoetry/auth.toml "
    ".cache/huggingface/token "
    ".local/share/keyrings Library/Keychains .claude/.credentials.json .codex/auth.json "
    ".gemini/oauth_creds.json .local/share/opencode/*auth.json"};

// What such a store holds that is no secret.
constexpr WordList kPublicParts{
    "*.pub */.ssh/known_hosts* */.ssh/config */.ssh/authorized_keys */.ssh/allowed_signers */.aws/config "
    "*/.gnupg/*.conf */.config/gcloud/active_config */.config/gcloud/configurations*"};

// The walls hide these whole, but their credentials are listed above and the rest is ordinary.
constexpr WordList kMixedStores{".claude .codex .gemini .docker .terraform.d .config/gh"};

constexpr WordList kSystemSecrets{
    "/etc/shadow* /etc/gshadow* /etc/ssh/ssh_host_*_key /etc/ssl/private /etc/kubernetes/*.conf "
    "/etc/kubernetes/pki /etc/rancher/k3s/k3s.yaml /etc/letsencrypt /etc/wireguard /run/secrets "
    "/var/run/secrets "
    "/proc/*/environ /proc/*/mem /proc/kcore"};

constexpr WordList kPersonalFolders{
    "Documents Pictures Photos Movies Videos Music Mail Maildir Dropbox OneDrive .*_history .histfile "
    ".mozilla "
    ".thunderbird .config/google-chrome .config/chromium .config/BraveSoftware .config/microsoft-edge "
    ".config/Slack .config/discord .config/Signal .local/share/fish/fish_history Library/Mail "
    "Library/Messages "
    "Library/Cookies Library/*/Google/Chrome Library/*/Firefox"};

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

bool is_temporary(std::string_view path, const Walls& walls) {
  if (kSinks.matches(path) || (!walls.replaces_folders && walls.is_private(path))) return true;
  // The workspace and the home folder may themselves lie under /tmp.
  if (is_within(walls.workspace, path) || is_within(walls.home, path)) return false;
  return kTemporaryFolders.any([&](std::string_view folder) {
    const bool home_is_nearer = is_within(walls.home, folder) && is_within(path, walls.home);
    return is_within(path, folder) && !home_is_nearer;
  });
}

}  // namespace

Zone zone_of(std::string_view path, const Walls& walls) {
  if (is_within(path, walls.workspace)) return Zone::workspace;
  if (is_temporary(path, walls)) return Zone::scratch;
  if (is_within_any(path, walls.write)) return Zone::workspace;
  if (!is_within(path, walls.home)) return Zone::system;
  return is_under(below_home(path, walls), kCaches) ? Zone::cache : Zone::home;
}

bool is_credential_path(std::string_view path, const Walls& walls) {
  const Zone zone = zone_of(path, walls);
  if (zone == Zone::workspace || zone == Zone::scratch || kPublicParts.matches(path)) return false;
  if (is_under(below_home(path, walls), kCredentialStores) || is_under(path, kSystemSecrets)) return true;
  if (is_within_any(path, walls.hidden))
    return !path.ends_with("/gatesh/config.yaml") && !is_under(below_home(path, walls), kMixedStores);
  // Toolchains and caches are full of certificates and test keys.
  return zone != Zone::cache && !is_within_any(path, walls.read) && is_secret_file(path);
}

bool holds_credential_stores(std::string_view path, const Walls& walls) {
  if (is_within(walls.home, path)) return true;
  if (zone_of(path, walls) != Zone::home) return false;
  const std::string_view below = below_home(path, walls);
  return kCredentialStores.any([below](std::string_view store) {
    return store != below && is_within(store, below);
  }) || std::ranges::any_of(walls.hidden, [path](const std::string& store) {
           return store != path && is_within(store, path);
         });
}

bool is_personal_path(std::string_view path, const Walls& walls) {
  return zone_of(path, walls) != Zone::workspace && !is_within_any(path, walls.read) &&
         is_under(below_home(path, walls), kPersonalFolders);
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

}  // namespace gatesh::screen
