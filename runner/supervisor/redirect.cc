#include "runner/supervisor/redirect.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/word_list.h"
#include "runner/supervisor/home.h"
#include "sandbox/view/unmounted.h"

namespace gatesh {

namespace {

// `rm -r ~/old` must mean the folder that was granted, not the link to it in the private home. So must
// `cp -r ~/old .`, and the other programs that do not follow a link which they are given, or keep its path.
bool needs_real_home(const Grant& grant, std::string_view text, const Walls& walls) {
  const auto is_in_home = [&walls](const std::string& path) {
    return is_within(path, walls.home) && !is_within_any(path, walls.write);
  };
  const auto is_named_link = [&](const std::string& path) {
    return is_within(path, walls.home) && !walls.is_tools_own(path) &&
           (contains(text, concat("~/", relative_to(path, walls.home))) ||
            contains(text, concat("HOME/", relative_to(path, walls.home))));
  };
  const auto is_run = [text](std::string_view program) {
    return contains(concat(' ', text), concat(' ', program, ' '));
  };
  return std::ranges::any_of(grant.write, is_in_home) ||
         ((std::ranges::any_of(grant.read, is_named_link) || std::ranges::any_of(walls.made, is_named_link) ||
           std::ranges::any_of(walls.related, is_named_link)) &&
          WordList{"cp du file find git ln ls readlink realpath rsync stat tar"}.any(is_run));
}

}  // namespace

Status redirect_private_folders(Context& context, const Grant& grant, std::string_view text) {
  Walls& walls = context.situation.walls;
  walls.replaces_folders = false;
  TRY_ASSIGN(walls.private_tmp, sandbox::make_short_temporary_folder(walls.private_tmp));
  // No mount keeps these read-only here.
  for (const sandbox::StandInFile& file : stand_in_files(walls))
    if (walls.is_tools_own(file.path))
      walls.protect.emplace_back(walls.private_home, relative_to(file.path, walls.home));

  Environment& environment = context.situation.environment;
  context.before_redirection = environment;
  for (std::string& entry : environment.entries) {
    const std::string_view value = variable_value(entry);
    if (is_one_of(variable_name(entry), {"TMP", "TEMP", "RUNNER_TEMP"}) && value == "/tmp")
      entry = concat(variable_name(entry), '=', walls.private_tmp);
    else if ((entry.starts_with("XDG_") || variable_name(entry) == "MAMBA_ROOT_PREFIX") &&
             is_within(value, walls.home) && !contains(value, ":"))
      entry =
          concat(variable_name(entry), '=', join_path(walls.private_home, relative_to(value, walls.home)));
  }
  if (!needs_real_home(grant, text, walls)) {
    environment.set("HOME", walls.private_home);
  } else if (!environment.find("GIT_CONFIG_GLOBAL") &&
             !is_within_any(walls.home + "/.gitconfig", grant.write) &&
             !is_within_any(walls.home + "/.config/git/config", grant.write)) {
    // git gives up if it cannot read the person's settings. A change meant for those must not land in the
    // copy.
    const char* settings = entry_info(walls.home + "/.gitconfig") ? "/.gitconfig" : "/.config/git/config";
    environment.set("GIT_CONFIG_GLOBAL", walls.private_home + settings);
  }
  if (!is_within_any(environment.get("TMPDIR"), walls.write)) environment.set("TMPDIR", walls.private_tmp);
  if (!environment.find("TMUX_TMPDIR")) environment.set("TMUX_TMPDIR", walls.private_tmp);
  // Java heeds neither variable. Of two such options, the person's own comes later and wins.
  std::string java = concat("-Djava.io.tmpdir=", shell_quote(environment.get("TMPDIR")),
                            " -Duser.home=", shell_quote(environment.get("HOME")), ' ',
                            environment.get("JAVA_TOOL_OPTIONS"));
  environment.set("JAVA_TOOL_OPTIONS", trim(java));
  return {};
}

}  // namespace gatesh
