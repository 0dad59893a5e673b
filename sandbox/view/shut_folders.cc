#include "sandbox/view/shut_folders.h"

#include <sys/inotify.h>

#include <array>
#include <cstring>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/kernel/mounts.h"

namespace gatesh::sandbox {
namespace {

// Past this, a folder is no way to anything, but a heap.
constexpr size_t kMostShutEntries = 2000;
constexpr int kDeepestStandIn = 16;

bool is_shut_folder(const std::optional<struct stat>& info) {
  return info && info->st_mode == (S_IFDIR | kShutFolderMode);
}

// With the stand-ins in it, if it was a corridor. Anything else in it keeps it there.
void remove_stand_in(int folder, const std::string& name, int depth = 0) {
  const auto info = entry_info(name, folder);
  if (!info || !(info->st_mode & S_ISVTX) || (!S_ISDIR(info->st_mode) && info->st_size != 0)) return;
  if (const auto inner = open_file(name, O_PATH | O_DIRECTORY | O_NOFOLLOW, 0, folder);
      inner && depth < kDeepestStandIn)
    for (const std::string& one : list_folder(".", inner->get()).value_or({}))
      remove_stand_in(inner->get(), one, depth + 1);
  ::unlinkat(folder, name.c_str(), S_ISDIR(info->st_mode) ? AT_REMOVEDIR : 0);
}

// Takes over what is there if that is empty, as a mount point is.
void make_stand_in(int folder, const std::string& name, bool is_folder) {
  if (const auto info = entry_info(name, folder); info && S_ISDIR(info->st_mode) != is_folder)
    remove_stand_in(folder, name);
  if (!entry_info(name, folder))
    std::ignore =
        is_folder ? ::mkdirat(folder, name.c_str(), 0700) : ::mknodat(folder, name.c_str(), S_IFREG, 0);
  const auto entry = open_file(name, O_PATH | O_NOFOLLOW, 0, folder);
  const auto info = entry ? entry_info("", entry->get()) : std::nullopt;
  if (!info || is_shut_folder(info)) return;
  const bool is_empty = S_ISDIR(info->st_mode) ? list_folder(".", entry->get()).value_or({""}).empty()
                                               : S_ISREG(info->st_mode) && info->st_size == 0;
  if (is_empty)
    ::chmod(descriptor_path(entry->get()).c_str(), S_ISDIR(info->st_mode) ? kShutFolderMode : kShutFileMode);
}

void find_stranded(const Walls& walls, const std::string& folder, size_t enough, Strings& found) {
  const std::string twin = walls.private_home + folder.substr(walls.home.size());
  for (const FolderEntry& entry : list_entries(twin).value_or({})) {
    const std::string path = join_path(folder, entry.name);
    const auto info = entry_info(join_path(twin, entry.name));
    if (found.size() == enough || !info || is_shut_folder(info) || walls.is_tools_own(path)) continue;
    if (entry.type == S_IFDIR) find_stranded(walls, path, enough, found);
    // Not gatesh's own copy of one of the person's settings files.
    if (entry.type == S_IFREG && info->st_size > 0 &&
        !entry_info(concat(parent_path(walls.private_home), "/copied/", digest(path, 16))))
      found.push_back(path);
  }
}

}  // namespace

std::vector<ShutEntry> entries_to_shut(const std::string& folder) {
  std::vector<ShutEntry> entries;
  for (const FolderEntry& entry : list_entries(folder).value_or({})) {
    if (is_looked_for_above(entry.name)) continue;
    std::string path = join_path(folder, entry.name);
    const bool is_dir = entry.type == S_IFDIR || (entry.type == S_IFLNK && is_folder(path));
    entries.push_back({std::move(path), is_dir});
  }
  std::ranges::stable_partition(entries, &ShutEntry::is_folder);
  entries.resize(std::min(entries.size(), kMostShutEntries));
  return entries;
}

void ListingWatch::watch(const std::string& stand_in, const std::string& path) {
  const std::scoped_lock lock{mutex_};
  if (!events_) events_ = UniqueFd{::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
  if (const int number =
          ::inotify_add_watch(events_.get(), stand_in.c_str(), IN_ACCESS | IN_ONLYDIR | IN_DONT_FOLLOW);
      number >= 0)
    watched_[number] = path;
}

void ListingWatch::take_events(bool do_they_count) {
  std::array<char, 4096> bytes;
  for (ssize_t count = 0; events_ && (count = ::read(events_.get(), bytes.data(), bytes.size())) > 0;) {
    inotify_event event{};
    for (size_t at = 0; at < static_cast<size_t>(count); at += sizeof event + event.len) {
      std::memcpy(&event, &bytes[at], sizeof event);
      const auto folder = watched_.find(event.wd);
      if (folder == watched_.end()) continue;
      if (event.mask & IN_IGNORED)
        watched_.erase(folder);
      else if (do_they_count && event.mask & IN_ACCESS && event.len == 0)
        last_listed_[folder->second] = ++clock_;
    }
  }
}

uint64_t ListingWatch::now() {
  const std::scoped_lock lock{mutex_};
  take_events(true);
  return clock_;
}

Strings ListingWatch::listed_since(uint64_t time) {
  const std::scoped_lock lock{mutex_};
  Strings paths;
  if (now() == time) return paths;
  for (const auto& [path, last] : last_listed_)
    if (last > time) paths.push_back(path);
  return paths;
}

void ListingWatch::overlook(const std::function<void()>& work) {
  const std::scoped_lock lock{mutex_};
  take_events(true);
  work();
  take_events(false);
}

void shut_corridor(const std::string& folder, const std::string& twin, const Walls& walls,
                   const std::function<bool(const std::string& path)>& is_in_use, ListingWatch& listings) {
  std::vector<ShutEntry> entries = entries_to_shut(folder);
  std::erase_if(entries, [&walls](const ShutEntry& entry) { return walls.is_tools_own(entry.path); });
  if (!entries.empty() && parent_path(folder) == walls.home) ::mkdir(twin.c_str(), 0755);
  const auto place = open_exactly(twin);
  if (!place) return;
  // Only once the person's path has gone: until then the sandbox of another worktree may have a mount there.
  for (const std::string& name : list_folder(".", place->get()).value_or({})) {
    const std::string path = join_path(folder, name);
    if (walls.is_tools_own(path) || entry_info(path) || is_in_use(join_path(twin, name))) continue;
    if (read_link(name, place->get()) == path) ::unlinkat(place->get(), name.c_str(), 0);
    remove_stand_in(place->get(), name);
  }
  for (const auto& [path, is_folder] : entries) {
    const std::string name{file_name(path)};
    if (is_in_use(join_path(twin, name))) continue;
    make_stand_in(place->get(), name, is_folder);
    if (is_shut_folder(entry_info(name, place->get())))
      listings.watch(join_path(descriptor_path(place->get()), name), path);
  }
}

Strings find_stranded_files(const Walls& walls, size_t enough) {
  Strings found;
  find_stranded(walls, walls.home, enough, found);
  std::ranges::sort(found);
  return found;
}

}  // namespace gatesh::sandbox
