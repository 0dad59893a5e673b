#include "sandbox/kernel/descriptors.h"

#include <linux/magic.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/statfs.h>
#include <sys/syscall.h>

#include <climits>

#include "base/files.h"
#include "sandbox/kernel/processes.h"

namespace gatesh::sandbox {
namespace {

// Opening a link in /proc/PID/fd asks only what *we* may do. The process may hold a mere path descriptor of a
// hidden file, and may put another file behind the number at any moment. So the file is pinned first, and
// then one read of fdinfo must name that very file together with its flags.
Result<UniqueFd> reopen_descriptor(pid_t process, int descriptor) {
  const Error unusable = system_error(concat("descriptor ", descriptor), EBADF);
  const auto pinned = open_file(concat("/proc/", process, "/fd/", descriptor), O_PATH);
  if (!pinned) return unusable;
  const std::string ours = read_file(concat("/proc/self/fdinfo/", pinned->get())).value_or("");
  const std::string theirs = read_file(concat("/proc/", process, "/fdinfo/", descriptor)).value_or("");
  for (const std::string_view field : {"mnt_id", "ino"})
    if (field_of(ours, field).empty() || field_of(ours, field) != field_of(theirs, field)) return unusable;
  const auto flags = static_cast<int>(std::strtol(field_of(theirs, "flags").c_str(), nullptr, 8));
  const int access = flags & O_ACCMODE;
  // With both bits set, a descriptor can neither read nor write.
  if (flags & O_PATH || access == O_ACCMODE) return unusable;
  return open_file(descriptor_path(pinned->get()), access | O_APPEND | O_NONBLOCK);
}

}  // namespace

Result<UniqueFd> open_process(pid_t thread) {
  UniqueFd process{::syscall(SYS_pidfd_open, thread, 0)};
  // That works only for a process's first thread.
  if (!process) process = UniqueFd{::syscall(SYS_pidfd_open, status_number(thread, "Tgid"), 0)};
  TRY(checked(process.get(), "pidfd_open"));
  return process;
}

Result<UniqueFd> borrow_descriptor(pid_t process, int descriptor) {
  TRY_ASSIGN(const UniqueFd handle, open_process(process));
  if (UniqueFd copy{::syscall(SYS_pidfd_getfd, handle.get(), descriptor, 0)}) return copy;
  return reopen_descriptor(process, descriptor);  // containers refuse that call
}

Result<UniqueFd> borrow_stream(pid_t process, int descriptor) {
  TRY_ASSIGN(UniqueFd stream, borrow_descriptor(process, descriptor));
  // A few of the kernel's own files would take a write with our privileges.
  struct statfs filesystem{};
  if (::fstatfs(stream.get(), &filesystem) != 0 || filesystem.f_type == PROC_SUPER_MAGIC)
    return system_error("a stream", EACCES);
  return stream;
}

bool write_at_once(int stream, std::string_view text) {
  text = text.substr(0, PIPE_BUF);
  const auto info = entry_info("", stream);
  const int flags = ::fcntl(stream, F_GETFL);
  if (!info || (flags & O_ACCMODE) == O_RDONLY || (flags & O_ACCMODE) == O_ACCMODE) return false;
  if (S_ISSOCK(info->st_mode))
    return ::send(stream, text.data(), text.size(), MSG_DONTWAIT | MSG_NOSIGNAL) > 0;
  if (S_ISREG(info->st_mode)) return static_cast<bool>(write_all(stream, text));
  // The process could fill a pipe or terminal after any look at its room, and it shares the stream's flags.
  // So we write through an opening of our own. One that another user made cannot be opened, and is the
  // caller's.
  if (const auto own = open_file(descriptor_path(stream), O_WRONLY | O_NONBLOCK))
    return static_cast<bool>(write_all(own->get(), text));
  pollfd room{.fd = stream, .events = POLLOUT};
  return info->st_uid != ::geteuid() && ::poll(&room, 1, 0) > 0 && write_all(stream, text);
}

bool write_for(pid_t process, int descriptor, std::string_view text) {
  const auto stream = borrow_stream(process, descriptor);
  return stream && write_at_once(stream->get(), text);
}

}  // namespace gatesh::sandbox
