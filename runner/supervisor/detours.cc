#include "runner/supervisor/detours.h"

#include "base/files.h"
#include "base/gate/zones.h"
#include "base/paths.h"
#include "base/word_list.h"
#include "runner/settings/git_settings.h"
#include "sandbox/kernel/mounts.h"
#include "sandbox/view/private_folders.h"

namespace gatesh {
namespace {

// In the private home. The person's installations stay read-only, since the programs in them get sign-ins.
constexpr std::string_view kPrivatePrefix = "/.gatesh";
constexpr std::string_view kUserSite = "PYTHONUSERBASE";

struct Installer {
  WordList programs;
  WordList verbs;
  WordList marks;              // one of these words makes it an install for the whole account
  std::string_view variables;  // each with its folder in the private prefix
  std::string_view usual;      // if it would install here in the home folder, only when that is read-only
};

constexpr Installer kInstallers[] = {
    {{"npm"},
     {"install i add update up uninstall remove rm un"},
     {"-g --global --location=global"},
     "NPM_CONFIG_PREFIX= npm_config_prefix="},
    {{"pip pip3* python*"}, {"install uninstall"}, {"--user"}, "PYTHONUSERBASE="},
    {{"uv"}, {"install upgrade uninstall"}, {"tool"}, "UV_TOOL_DIR=/uv-tools UV_TOOL_BIN_DIR=/bin"},
    {{"pipx"},
     {"install upgrade uninstall inject"},
     {"*"},
     "PIPX_HOME=/pipx PIPX_BIN_DIR=/bin PIPX_MAN_DIR=/man"},
    {{"cargo"}, {"install uninstall"}, {"*"}, "CARGO_INSTALL_ROOT=", "/.cargo/bin"},
    {{"go"}, {"install"}, {"*"}, "GOBIN=/bin", "/go/bin"}};

std::string private_prefix(const Walls& walls) {
  return concat(walls.replaces_folders ? walls.home : walls.private_home, kPrivatePrefix);
}

bool has_any(const Strings& words, WordList wanted) {
  return std::ranges::any_of(words, [wanted](const std::string& word) { return wanted.matches(word); });
}

std::optional<Detour> install_privately(const Strings& words, const Situation& situation) {
  const Walls& walls = situation.walls;
  const auto* installer = std::ranges::find_if(kInstallers, [&](const Installer& one) {
    return one.programs.matches(words.front()) && has_any(words, one.verbs) && has_any(words, one.marks) &&
           (one.usual.empty() || is_within_any(concat(walls.home, one.usual), walls.read));
  });
  if (installer == std::end(kInstallers) || has_any(words, {"--prefix* --root* --target --target=*"}))
    return std::nullopt;
  const std::string prefix = private_prefix(walls);
  Detour detour{.note = concat('`', words.front(), "` worked on a private installation for this project, in ",
                               prefix, ". The person's own is unchanged, and comes first on PATH.")};
  for (const std::string_view entry : split(installer->variables, ' ')) {
    const std::string_view chosen = situation.environment.get(variable_name(entry));
    const bool is_writable =
        is_within_any(chosen, walls.write) || (walls.is_private(chosen) && !is_within(chosen, walls.home));
    if (is_writable && !is_within(chosen, prefix)) return std::nullopt;
    detour.variables.set(variable_name(entry), concat(prefix, variable_value(entry)));
  }
  return detour;
}

// What the person's own file of patterns says, if commands could read it too.
std::string ignored_by_person(const std::string& top, const Context& context) {
  const Person person = context.person();
  const Walls& walls = person.walls;
  GitSettings settings = read_persons_git(person).settings;
  if (const auto git = find_git_folders(top))
    std::ranges::move(parse_git_config(read_file(git->common + "/config").value_or("")).value_or({}),
                      std::back_inserter(settings));
  const std::string file = absolute_path(
      top, expand_home(
               find_setting(settings, "core.excludesfile").value_or(git_settings_folder(person) + "/ignore"),
               walls.home));
  const std::string real = real_path(file);
  const bool is_shown = is_within_any(real, walls.write) || is_within_any(real, walls.read) ||
                        has(walls.related, file) || has(walls.read, file);
  if (!is_shown || zones::is_sensitive(real, walls) || any_covers(walls.unreadable, real)) return {};
  return sandbox::read_within(AT_FDCWD, real).value_or("");
}

// git would be stopped at the first of them, halfway, and could not put them back afterwards either.
std::optional<Detour> stash_around_guarded_files(const Strings& words, const Situation& situation,
                                                 const Context& context) {
  const Walls& walls = situation.walls;
  const std::string& top = walls.top_of(situation.folder);
  if (words.front() != "git" || !has(words, "stash") ||
      !has_any(words, {"-u -um -uq -qu -ku -uk --include-un*"}) || has(words, "show") || top.empty())
    return std::nullopt;
  Strings names;
  for (const auto* patterns : {&walls.protect, &walls.unwritable, &walls.unreadable})
    for (const PathPattern& pattern : *patterns)
      if (const auto path = pattern.nearest_match();
          path && is_within(*path, top) && !contains(*path, "/.git/") && entry_info(*path))
        add_once(names, relative_to(*path, top));
  const std::string list = concat(kPrivatePrefix, "/not-stashed-", digest(top, 8));
  if (names.empty() ||
      !sandbox::write_private_file(walls.private_home, list,
                                   concat(ignored_by_person(top, context), "\n/", join(names, "\n/"), '\n')))
    return std::nullopt;
  Detour detour{.note = concat("`git stash` left the untracked files in ", join(names, ", "),
                               " where they are, since commands cannot change those.")};
  const std::string setting = concat("'core.excludesfile'='", parent_path(private_prefix(walls)), list, '\'');
  detour.variables.set("GIT_CONFIG_PARAMETERS",
                       trim(concat(situation.environment.get("GIT_CONFIG_PARAMETERS"), ' ', setting)));
  return detour;
}

// Python has one folder for a user's packages, so the private one leads on to the person's.
void link_user_packages(const Walls& walls) {
  for (const std::string& folder : {walls.home + "/.local/lib", walls.private_home + "/.local/lib"})
    for (const std::string& python : list_folder(folder).value_or({})) {
      const std::string link = concat(kPrivatePrefix, "/lib/", python, "/site-packages/persons.pth");
      if (python.starts_with("python") && !entry_info(walls.private_home + link))
        std::ignore = sandbox::write_private_file(walls.private_home, link,
                                                  "import os, site, sys; "
                                                  "site.addsitedir(os.path.expanduser('~/.local/lib/"
                                                  "python%d.%d/site-packages' % sys.version_info[:2]))\n");
    }
}

}  // namespace

std::optional<Detour> detour_for(const Strings& words, const Situation& situation, const Context& context) {
  auto detour = install_privately(words, situation);
  if (detour && detour->variables.find(kUserSite)) link_user_packages(situation.walls);
  return detour ? detour : stash_around_guarded_files(words, situation, context);
}

void offer_private_installs(std::string_view text, const Walls& walls, Environment& environment) {
  const std::string own = concat(walls.private_home, kPrivatePrefix);
  const bool may_install = contains(text, "install") || (contains(text, "npm ") && contains(text, " -g"));
  if (!may_install && !entry_info(own)) return;
  // Last, or a command could put its own `ls` before the next one's, which may hold a grant.
  for (const std::string_view name : {"PATH", "GATESH_PATH"})
    if (environment.find(name) && (may_install || entry_info(own + "/bin")))
      environment.set(name, concat(environment.get(name), ':', private_prefix(walls), "/bin"));
  const auto is_python = [](const std::string& name) { return name.starts_with("python"); };
  const bool has_packages = (may_install && contains(text, "--user")) ||
                            std::ranges::any_of(list_folder(own + "/lib").value_or({}), is_python);
  if (!has_packages || environment.find(kUserSite)) return;
  link_user_packages(walls);
  environment.set(kUserSite, private_prefix(walls));
}

void leave_out_private_installs(const Person& person, Environment& environment) {
  if (environment.get(kUserSite) != private_prefix(person.walls)) return;
  environment.unset(kUserSite);
  if (const auto own = person.environment.find(kUserSite)) environment.set(kUserSite, *own);
}

}  // namespace gatesh
