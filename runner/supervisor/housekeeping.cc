#include "runner/supervisor/housekeeping.h"

#include <sys/file.h>

#include <array>

#include "base/daemon.h"
#include "base/files.h"
#include "base/paths.h"
#include "runner/records/audit/log.h"
#include "runner/records/audit/parts.h"
#include "sandbox/kernel/mounts.h"
#include "sandbox/view/unmounted.h"

namespace gatesh {
namespace {

constexpr time_t kDay = time_t{24} * 3600;
// As long as systemd keeps what is in /var/tmp.
constexpr time_t kLifeOfLeftovers = 30 * kDay;
constexpr time_t kLifeOfDownloads = 90 * kDay;
// A day more than their blocks, with which they go in a repository that is still in use.
constexpr time_t kLifeOfHeldCommands = 8 * kDay;
constexpr int kDeepestTidiedTree = 100;

// Whether nothing in the tree has been read, written or moved since then. Commands write in these trees, so
// no symlink is followed.
bool is_unused_since(time_t time, int folder, const std::string& name, int depth = 0) {
  const auto info = entry_info(name, folder);
  // A checkout may hold work that exists nowhere else.
  if (!info || info->st_ctime >= time || name == ".git") return false;
  // A folder's own time of access says only that we have looked in it.
  if (!S_ISDIR(info->st_mode)) return info->st_atime < time;
  const auto inner = open_file(name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, 0, folder);
  const auto names = inner && depth < kDeepestTidiedTree ? list_folder(".", inner->get()) : Error{};
  return names && std::ranges::all_of(*names, [&](const std::string& one) {
           return is_unused_since(time, inner->get(), one, depth + 1);
         });
}

// Each entry goes whole or not at all: half a checkout would be worse than none.
void remove_unused_entries(const std::string& path, time_t time) {
  const auto folder = sandbox::open_exactly(path);
  const auto info = folder ? entry_info("", folder->get()) : std::nullopt;
  if (!info || info->st_uid != ::geteuid()) return;
  for (const std::string& name : list_folder(".", folder->get()).value_or({}))
    if (is_unused_since(time, folder->get(), name)) std::ignore = remove_tree(name, folder->get());
}

Strings paths_in(const std::string& folder) {
  Strings paths = list_folder(folder).value_or({});
  for (std::string& path : paths) path = join_path(folder, path);
  return paths;
}

// Each build of gatesh has sockets of its own. Returns when the oldest that is still served was made.
time_t remove_dead_sockets(const std::string& path, time_t now) {
  const UniqueFd folder = open_file(path, O_RDONLY | O_DIRECTORY).value_or({});
  // A caller holds the lock from making a socket until it listens there.
  const bool is_locked = ::flock(folder.get(), LOCK_EX | LOCK_NB) == 0;
  time_t oldest = now;
  for (const std::string& name : list_folder(".", folder.get()).value_or({})) {
    const auto info = name.ends_with(kSocketEnding) ? entry_info(name, folder.get()) : std::nullopt;
    if (!info || info->st_mtime > now - kDay) continue;
    const auto served = connect_within(folder.get(), name);
    if (!served && served.error().code == ECONNREFUSED && is_locked)
      ::unlinkat(folder.get(), name.c_str(), 0);
    else
      oldest = std::min(oldest, info->st_mtime);
  }
  ::flock(folder.get(), LOCK_UN);
  return oldest;
}

// What has been touched since a running sandbox started may be a server's, or have a mount on it. Returns
// when the oldest of those started.
time_t tidy_sandbox_state(const std::string& folder, time_t now) {
  const time_t started = remove_dead_sockets(folder, now);
  const time_t time = std::min(now - kLifeOfLeftovers, started);
  remove_unused_entries(folder + "/tmp", time);
  remove_unused_entries(sandbox::short_temporary_name(folder + "/tmp", 0), time);
  remove_unused_entries(folder + "/layers", std::min(now - kLifeOfDownloads, started));
  return started;
}

}  // namespace

void keep_house(const std::string& state_folder, time_t now) {
  const std::string mark = state_folder + "/tidied";
  const auto last = entry_info(mark);
  if (last && std::abs(now - last->st_mtime) < kDay) return;
  if (last) std::ignore = remove_tree(mark);
  // On a full disk, where tidying is needed most, there may be no mark to be had.
  const auto made = open_file(mark, O_WRONLY | O_CREAT | O_EXCL);
  if (!made && made.error().code == EEXIST) return;
  if (made) ::futimens(made->get(), std::array<timespec, 2>{{{now, 0}, {now, 0}}}.data());

  time_t oldest_start = now;
  for (const std::string& workspace : paths_in(state_folder + "/workspaces"))
    for (const std::string& folder : paths_in(workspace))
      if (entry_info(folder + "/stage"))
        oldest_start = std::min(oldest_start, tidy_sandbox_state(folder, now));
  for (const std::string& project : paths_in(state_folder + "/projects")) {
    remove_unused_entries(project + "/tallies", now - kLifeOfLeftovers);
    remove_unused_entries(project + "/held", now - kLifeOfHeldCommands);
    for (const char* cache : {"/home/.cache", "/home/.npm"})
      remove_unused_entries(project + cache, std::min(now - kLifeOfDownloads, oldest_start));
  }
  for (const char* name : {"/conversations", "/launch"})
    remove_unused_entries(state_folder + name, now - kLifeOfLeftovers);
  remove_dead_sockets(state_folder + "/model", now);
  if (made) std::ignore = compress_audit_parts(audit_log_path(state_folder));
}

}  // namespace gatesh
