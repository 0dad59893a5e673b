#include "sandbox/watch/file_call.h"

#include <linux/openat2.h>

#include <climits>
#include <cstdio>
#include <cstring>

#include "base/paths.h"
#include "base/text.h"
#include "sandbox/kernel/processes.h"

namespace gatesh::sandbox {
namespace {

struct PathArgument {
  uint64_t folder;
  uint64_t address;
};

PathArgument from_current_folder(uint64_t address) { return {static_cast<uint64_t>(AT_FDCWD), address}; }

class FileCallReader {
 public:
  explicit FileCallReader(const Tracee& tracee) : tracee_{tracee} {}

  Result<FileCall> one(FileCall call, PathArgument argument, LastLink last_link = LastLink::keep) const {
    TRY_ASSIGN(ResolvedPath resolved, resolve(argument, last_link));
    call.path = std::move(resolved.path);
    call.descriptor = resolved.descriptor;
    return call;
  }

  Result<FileCall> open(PathArgument argument, uint64_t raw_flags, uint64_t mode) const {
    const auto flags = static_cast<int>(raw_flags);
    // A path descriptor reads nothing, and a file with no name is checked when it gets one.
    if (flags & O_PATH) return FileCall{};
    const bool is_nameless = (flags & O_TMPFILE) == O_TMPFILE;
    const FileCall call{
        .action = flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC) ? FileAction::write : FileAction::read,
        .open_flags = flags,
        .mode = flags & O_CREAT || is_nameless ? static_cast<mode_t>(mode) : 0};
    if (is_nameless) return call;
    const bool keeps_link = flags & O_NOFOLLOW || (flags & O_CREAT && flags & O_EXCL);
    return one(call, argument, keeps_link ? LastLink::keep : LastLink::follow);
  }

  Result<FileCall> open_with_options(PathArgument argument, uint64_t address) const {
    TRY_ASSIGN(const std::string bytes, tracee_.read_bytes(address, sizeof(open_how)));
    open_how how{};
    std::memcpy(&how, bytes.data(), sizeof how);
    // That would give the path a root of its own. Callers fall back to openat.
    if (how.resolve & RESOLVE_IN_ROOT) return Error{.code = ENOSYS};
    return open(argument, how.flags, how.mode);
  }

  Result<FileCall> symlink(uint64_t text, PathArgument argument) const {
    TRY_ASSIGN(std::string link_text, tracee_.read_text(text, PATH_MAX));
    return one({.action = FileAction::make, .link_text = std::move(link_text)}, argument);
  }

  Result<FileCall> two(FileCall call, PathArgument from, PathArgument to,
                       LastLink last_link = LastLink::keep) const {
    TRY_ASSIGN(ResolvedPath source, resolve(from, last_link));
    call.from = std::move(source.path);
    return one(std::move(call), to);
  }

  Result<FileCall> on_descriptor(FileCall call, uint64_t descriptor) const {
    // With a bad one, the call fails by itself.
    call.path = tracee_.resolve(static_cast<int>(descriptor), "", LastLink::keep).value_or({}).path;
    return call;
  }

 private:
  Result<ResolvedPath> resolve(PathArgument argument, LastLink last_link) const {
    TRY_ASSIGN(const std::string path, tracee_.read_text(argument.address, PATH_MAX));
    // An empty path is the descriptor itself to linkat, and an error to the others.
    if (path.empty() && static_cast<int>(argument.folder) == AT_FDCWD) return ResolvedPath{};
    return tracee_.resolve(static_cast<int>(argument.folder), path, last_link);
  }

  const Tracee& tracee_;
};

}  // namespace

Result<FileCall> read_file_call(const Notification& notification, const Tracee& tracee) {
  using enum FileAction;
  const FileCallReader reader{tracee};
  const auto [a, b, c, d, e, f] = notification.arguments;
  const auto here = from_current_folder;
  switch (notification.call) {
    case WatchedCall::open: return reader.open(here(a), b, c);
    case WatchedCall::openat: return reader.open({a, b}, c, d);
    case WatchedCall::openat2: return reader.open_with_options({a, b}, c);
    case WatchedCall::creat: return reader.open(here(a), O_WRONLY | O_CREAT | O_TRUNC, b);
    case WatchedCall::truncate:
    case WatchedCall::truncate64: {
      TRY_ASSIGN(FileCall call, reader.open(here(a), O_WRONLY | O_TRUNC, 0));
      call.descriptor = -1;  // no descriptor can be the answer
      return call;
    }
    case WatchedCall::mkdir:
      return reader.one({.action = make_folder, .mode = static_cast<mode_t>(b)}, here(a));
    case WatchedCall::mkdirat:
      return reader.one({.action = make_folder, .mode = static_cast<mode_t>(c)}, {a, b});
    case WatchedCall::mknod: return reader.one({.action = make, .mode = static_cast<mode_t>(b)}, here(a));
    case WatchedCall::mknodat: return reader.one({.action = make, .mode = static_cast<mode_t>(c)}, {a, b});
    case WatchedCall::symlink: return reader.symlink(a, here(b));
    case WatchedCall::symlinkat: return reader.symlink(a, {b, c});
    case WatchedCall::link: return reader.two({link}, here(a), here(b));
    case WatchedCall::linkat:
      return reader.two({link}, {a, b}, {c, d}, e & AT_SYMLINK_FOLLOW ? LastLink::follow : LastLink::keep);
    case WatchedCall::rename: return reader.two({rename}, here(a), here(b));
    case WatchedCall::renameat: return reader.two({rename}, {a, b}, {c, d});
    case WatchedCall::renameat2:
      return reader.two(
          {.action = e & RENAME_EXCHANGE ? swap : rename, .may_replace = !(e & RENAME_NOREPLACE)}, {a, b},
          {c, d});
    case WatchedCall::unlink: return reader.one({remove}, here(a));
    case WatchedCall::unlinkat:
      return reader.one({.action = remove, .removes_folder = (c & AT_REMOVEDIR) != 0}, {a, b});
    case WatchedCall::rmdir: return reader.one({.action = remove, .removes_folder = true}, here(a));
    case WatchedCall::chmod:
      return reader.one({.action = change_mode, .mode = static_cast<mode_t>(b)}, here(a), LastLink::follow);
    case WatchedCall::fchmodat:
      return reader.one({.action = change_mode, .mode = static_cast<mode_t>(c)}, {a, b}, LastLink::follow);
    case WatchedCall::fchmod:
      return reader.on_descriptor({.action = change_mode, .mode = static_cast<mode_t>(b)}, a);
    case WatchedCall::ftruncate:
    case WatchedCall::ftruncate64:
    case WatchedCall::fallocate:
    case WatchedCall::fcntl:
    case WatchedCall::fcntl64: return reader.on_descriptor({overwrite}, a);
    default: return Error{.code = ENOSYS};
  }
}

mode_t mode_made_by(const FileCall& call, const Tracee& tracee) {
  return call.mode & 0777 & ~std::strtol(status_field(tracee.thread(), "Umask").c_str(), nullptr, 8);
}

}  // namespace gatesh::sandbox
