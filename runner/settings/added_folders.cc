#include "runner/settings/added_folders.h"

#include <random>

#include "base/files.h"
#include "base/paths.h"
#include "base/state_file.h"

namespace gatesh {
namespace {

std::string folder_list_of_launch(const Places& places, std::string_view launch) {
  return concat(places.state, "/launch/folders-", digest(launch, 32));
}

}  // namespace

Result<std::string> resolve_added_folder(const std::string& given, const Places& places) {
  const std::string written = absolute_path(places.folder, expand_home(given, places.home));
  std::string real = real_path(written);
  if (!is_folder(real)) return Error{.cause = given + " is not a folder"};
  const auto is_changeable = [&places](std::string_view path) {
    return is_within(path, places.workspace) || is_within_any(path, places.added);
  };
  if (is_changeable(real)) return real;
  for (std::string_view path = written; path != "/"; path = parent_path(path))
    if (read_link(std::string{path}) && is_changeable(real_path(parent_path(path))))
      return Error{.cause = concat(given, " leads through a link that commands can change"),
                   .remedy = concat("if ", real, " is meant, name that")};
  return real;
}

Result<Strings> find_added_folders(const Places& places, const Environment& environment,
                                   const WorkspaceChoice& choice) {
  Strings folders;
  if (const std::string_view launch = environment.get(kLaunchVariable); !launch.empty())
    folders = read_folder_list(folder_list_of_launch(places, launch));
  if (!choice.conversation.empty())
    for (std::string& folder : read_folder_list(folder_list_of_conversation(places, choice.conversation)))
      add_once(folders, std::move(folder));
  for (const std::string& given : choice.added) {
    Places so_far = places;
    so_far.added = folders;
    auto folder = resolve_added_folder(given, so_far);
    if (!folder) return Error{.cause = "--add-dir " + folder.error().cause, .remedy = folder.error().remedy};
    add_once(folders, *std::move(folder));
  }
  return folders;
}

// Each path ends in a NUL, since one that is cut short can name a wider folder.
Strings read_folder_list(const std::string& file) {
  const std::string text = read_file(file).value_or("");
  Strings folders;
  for (const std::string_view path : split(std::string_view{text}.substr(0, text.rfind('\0') + 1), '\0'))
    if (path.starts_with('/') && real_path(path) == path && is_folder(std::string{path}))
      folders.emplace_back(path);
  return folders;
}

Status write_folder_list(const std::string& file, const Strings& folders) {
  std::string text;
  for (const std::string& folder : folders) text += folder + '\0';
  return with_state_remedy(text.empty() ? remove_tree(file) : replace_file(file, text));
}

std::string folder_list_of_conversation(const Places& places, const std::string& conversation) {
  return places.conversation_state(conversation) + "/added-folders";
}

Status hand_down_added_folders(const Places& places, Environment& environment) {
  std::random_device random;
  const std::string launch = digest(concat(random(), ' ', random(), ' ', random(), ' ', random()), 16);
  environment.set(kLaunchVariable, launch);
  return write_folder_list(folder_list_of_launch(places, launch), places.added);
}

}  // namespace gatesh
