#include "runner/settings/neighbours.h"

#include <sys/file.h>

#include <array>

#include "base/files.h"
#include "base/paths.h"
#include "base/state_file.h"
#include "sandbox/undo/dir_entry.h"

namespace gatesh {
namespace {

// Each is an added folder, which every command pays for.
constexpr size_t kMostMadeNeighbours = 12;
constexpr time_t kFarFuture = time_t{1} << 33;

// Both lists have entries "IDENTITY PATH", each ended by a NUL.
std::string made_list(const Places& places) { return places.workspace_state() + "/made-neighbours"; }
std::string link_list(const Places& places) { return places.workspace_state() + "/persons-links"; }
// Its time is when the last command ended, or in the future while one runs or after a crash.
std::string work_mark(const Places& places) { return places.workspace_state() + "/idle-since"; }

std::string list_of(std::span<const std::string> paths) {
  std::string text;
  for (const std::string& path : paths) text += concat(undo::identity_of(path), ' ', path, '\0');
  return text;
}

Strings unreplaced_paths_in(const std::string& list) {
  const std::string text = read_file(list).value_or("");
  Strings paths;
  for (const std::string_view entry : split(std::string_view{text}.substr(0, text.rfind('\0') + 1), '\0')) {
    const size_t gap = entry.find(' ');
    const std::string path{entry.substr(gap + 1)};
    if (gap != 0 && undo::identity_of(path) == entry.substr(0, gap)) paths.push_back(path);
  }
  return paths;
}

int64_t idle_since(const Places& places) {
  if (const auto mark = entry_info(work_mark(places))) return undo::nanoseconds_of(mark->st_mtim);
  const auto is_sandbox = [&places](const std::string& name) {
    return entry_info(concat(places.workspace_state(), '/', name, "/stage")).has_value();
  };
  return std::ranges::any_of(list_folder(places.workspace_state()).value_or({}), is_sandbox) ? INT64_MAX : 0;
}

}  // namespace

Strings made_neighbours(const Places& places) {
  Strings paths = unreplaced_paths_in(made_list(places));
  std::erase_if(paths, [](const std::string& path) { return real_path(path) != path; });
  return paths;
}

Status remember_made_neighbours(const Places& places, const Strings& paths) {
  if (paths.empty()) return {};
  TRY_ASSIGN(const auto lock, FolderLock::take(places.workspace_state()));
  Strings all = made_neighbours(places);
  for (const std::string& path : paths) add_once(all, path);
  return replace_file(made_list(places),
                      list_of(std::span{all}.last(std::min(all.size(), kMostMadeNeighbours))));
}

Strings linked_repositories(const Places& places) {
  if (places.git || places.workspace.empty()) return {};
  Strings links;
  for (const FolderEntry& entry : list_entries(places.workspace).value_or({}))
    if (entry.type == S_IFLNK) links.push_back(join_path(places.workspace, entry.name));
  if (links.empty()) return {};
  const Strings known = unreplaced_paths_in(link_list(places));
  Strings repositories;
  std::erase_if(links, [&](const std::string& link) {
    // Read first, so that a link which a command makes meanwhile is not taken for the one that is checked.
    const std::string target = absolute_path(places.workspace, read_link(link).value_or("."));
    const auto info = entry_info(link);
    const bool is_persons =
        info && (has(known, link) || undo::nanoseconds_of(info->st_ctim) > idle_since(places));
    if (!is_persons || is_within(target, places.workspace) || !entry_info(target + "/.git")) return true;
    repositories.push_back(target);
    return false;
  });
  if (links != known) std::ignore = replace_file(link_list(places), list_of(links));
  return repositories;
}

CommandAtWork::CommandAtWork(const Places& places)
    : mark_{open_file(work_mark(places), places.git ? O_RDONLY : O_RDONLY | O_CREAT).value_or({})} {
  if (mark_ && ::flock(mark_.get(), LOCK_SH) == 0)
    ::futimens(mark_.get(), std::array<timespec, 2>{{{kFarFuture, 0}, {kFarFuture, 0}}}.data());
}

CommandAtWork::~CommandAtWork() {
  if (mark_ && ::flock(mark_.get(), LOCK_EX | LOCK_NB) == 0) ::futimens(mark_.get(), nullptr);
}

}  // namespace gatesh
