#include "sandbox/undo/spot.h"

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>

#include <csignal>
#include <cstring>
#include <ctime>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/kernel/mounts.h"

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

Result<Spot> Spot::at(const std::string& path) {
  Spot spot{.path = path, .name = std::string{file_name(path)}};
  TRY_ASSIGN(spot.folder,
             sandbox::open_within(AT_FDCWD, std::string{parent_path(path)}, O_PATH | O_DIRECTORY));
  spot.info = entry_info(spot.name, spot.folder.get());
  return spot;
}

Result<UniqueFd> Spot::open(int flags) const {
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

bool clone_contents(int from, int to) { return ::ioctl(to, FICLONE, from) == 0; }

Status copy_contents(int from, int to) {
  const off_t size = ::lseek(from, 0, SEEK_END);
  TRY(checked(size, "seek"));
  for (off_t next = 0; next < size;) {
    next = ::lseek(from, next, SEEK_DATA);
    if (next < 0 && errno == ENXIO) break;
    TRY(checked(next, "seek"));
    const off_t hole = std::min(::lseek(from, next, SEEK_HOLE), size);
    TRY(checked(std::min(hole, ::lseek(to, next, SEEK_SET)), "seek"));
    while (next < hole) {
      const ssize_t sent = TEMP_FAILURE_RETRY(::sendfile(to, from, &next, hole - next));
      TRY(checked(sent, "copy"));
      if (sent == 0) break;  // it has shrunk meanwhile
    }
  }
  return checked(::ftruncate(to, size), "copy");
}

bool have_same_contents(int one, int other) {
  const off_t size = ::lseek(one, 0, SEEK_END);
  if (size < 0 || size != ::lseek(other, 0, SEEK_END)) return false;
  const off_t chunk = std::min<off_t>(size, 1 << 17);
  std::string ours(chunk, '\0');
  std::string theirs(chunk, '\0');
  const auto next_data = [size](int file, off_t from) {
    const off_t found = ::lseek(file, from, SEEK_DATA);
    return found >= 0 ? found : errno == ENXIO ? size : from;
  };
  for (off_t next = 0; (next = std::min(next_data(one, next), next_data(other, next))) < size;) {
    const ssize_t count = ::pread(one, ours.data(), chunk, next);
    if (count <= 0 || ::pread(other, theirs.data(), chunk, next) != count ||
        std::memcmp(ours.data(), theirs.data(), count) != 0)
      return false;
    next += count;
  }
  return true;
}

}  // namespace gatesh::undo
