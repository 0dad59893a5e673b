#include "runner/settings/git_settings.h"

#include "base/files.h"
#include "base/paths.h"

namespace gatesh {
namespace {

void read_with_includes(const std::string& path, const Walls& walls, PersonsGit& read, int depth = 0) {
  if (depth > 10 || is_within_any(real_path(path), walls.write)) return;
  read.files.push_back(path);
  for (GitSetting& setting : parse_git_config(read_file(path).value_or("")).value_or({})) {
    if (is_include(setting))
      read_with_includes(absolute_path(parent_path(path), expand_home(setting.value, walls.home)), walls,
                         read, depth + 1);
    else
      read.settings.push_back(std::move(setting));
  }
}

}  // namespace

std::string git_settings_folder(const Person& person) {
  const std::string_view folder = person.variable("XDG_CONFIG_HOME");
  return concat(folder.starts_with('/') ? std::string{folder} : person.walls.home + "/.config", "/git");
}

PersonsGit read_persons_git(const Person& person) {
  const Walls& walls = person.walls;
  const std::string_view chosen = person.variable("GIT_CONFIG_GLOBAL");
  PersonsGit read;
  read_with_includes("/etc/gitconfig", walls, read);
  read_with_includes(git_settings_folder(person) + "/config", walls, read);
  read_with_includes(chosen.starts_with('/') ? std::string{chosen} : walls.home + "/.gitconfig", walls, read);
  return read;
}

}  // namespace gatesh
