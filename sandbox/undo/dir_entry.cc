#include "sandbox/undo/dir_entry.h"

#include <csignal>
#include <ctime>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/kernel/mounts.h"
#include "sandbox/view/view.h"

namespace gatesh::undo {
namespace {

bool can_lease(int file, int kind) {
  // Someone who comes while we hold it causes a signal, and the usual one would end this process.
  ::fcntl(file, F_SETSIG, SIGURG);
  if (::fcntl(file, F_SETLEASE, kind) != 0) return false;
  ::fcntl(file, F_SETLEASE, F_UNLCK);
  return true;
}

}  // namespace

int64_t now() {
  timespec time{};
  ::clock_gettime(CLOCK_REALTIME, &time);
  return nanoseconds_of(time);
}

int64_t nanoseconds_of(const timespec& time) {
  constexpr int64_t kFurthest = INT64_MAX / kSecond - 1;
  return std::clamp<int64_t>(time.tv_sec, -kFurthest, kFurthest) * kSecond + time.tv_nsec;
}

timespec timespec_of(int64_t time) {
  const int64_t rest = time % kSecond;
  return {time / kSecond - (rest < 0 ? 1 : 0), rest < 0 ? rest + kSecond : rest};
}

Stamp Stamp::of(const std::optional<struct stat>& info) {
  if (!info) return {};
  return {info->st_ino, static_cast<uint64_t>(info->st_size), nanoseconds_of(info->st_mtim)};
}

Result<DirEntry> DirEntry::at(const std::string& path) {
  DirEntry entry{.path = path, .name = std::string{file_name(path)}};
  TRY_ASSIGN(entry.folder,
             sandbox::open_within(AT_FDCWD, std::string{parent_path(path)}, O_PATH | O_DIRECTORY));
  entry.info = entry_info(entry.name, entry.folder.get());
  return entry;
}

Result<UniqueFd> DirEntry::open(int flags) const {
  TRY_ASSIGN(UniqueFd file, open_file(name, flags | O_NOFOLLOW | O_NONBLOCK, 0, folder.get()));
  const auto opened = entry_info("", file.get());
  if (!opened || !holds(opened->st_mode & S_IFMT) || opened->st_ino != info->st_ino)
    return system_error(path, ESTALE);
  return file;
}

std::optional<struct stat> look_at(const std::string& path) {
  const auto found = sandbox::open_exactly(path);
  return found ? entry_info("", found->get()) : std::nullopt;
}

// The kernel gives a read lease only on a file with no writer.
Writers writers_of(int file) {
  return can_lease(file, F_RDLCK) ? Writers::none : errno == EAGAIN ? Writers::some : Writers::unknown;
}

bool is_only_open_here(int file) { return can_lease(file, F_WRLCK); }

std::string identity_of(const std::string& path) {
  const sandbox::FileIdentity identity = sandbox::identify({path}).front();
  return identity.inode == 0 ? "" : concat(identity.inode, '-', identity.birth);
}

}  // namespace gatesh::undo
