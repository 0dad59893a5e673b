#include "sandbox/watch/listener.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>

#include <algorithm>

namespace gatesh::sandbox {

Listener::Listener(UniqueFd fd) : fd_{std::move(fd)} {
  // Since Linux 6.6: caller and supervisor hand one processor back and forth, several times faster.
  constexpr unsigned long kSetFlags = SECCOMP_IOW(4, __u64);
  constexpr unsigned long kWakeOnThisProcessor = 1;
  ::ioctl(fd_.get(), kSetFlags, kWakeOnThisProcessor);
}

Result<Notification> Listener::receive() const {
  seccomp_notif raw{};
  if (::ioctl(fd(), SECCOMP_IOCTL_NOTIF_RECV, &raw) != 0) return Error{.code = errno};
  Notification notification{.id = raw.id,
                            .thread = static_cast<pid_t>(raw.pid),
                            .is_32_bit = !(raw.data.arch & __AUDIT_ARCH_64BIT)};
  const auto call = watched_call(raw.data.arch, raw.data.nr);
  if (!call) {
    answer(notification, CallResponse::refuse(ENOSYS));
    return Error{.code = ENOSYS};
  }
  notification.call = *call;
  // A 64-bit program can make a 32-bit call with anything in the upper halves, which the kernel ignores.
  const uint64_t used = notification.is_32_bit ? UINT32_MAX : UINT64_MAX;
  std::ranges::transform(raw.data.args, notification.arguments.begin(),
                         [used](uint64_t a) { return a & used; });
  return notification;
}

void Listener::answer(const Notification& notification, const CallResponse& answer) const {
  seccomp_notif_resp response{.id = notification.id, .error = -answer.error};
  if (answer.proceeds) response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  if (answer.file) {
    seccomp_notif_addfd addition{.id = notification.id,
                                 .flags = answer.returns_number ? uint32_t{SECCOMP_ADDFD_FLAG_SEND} : 0,
                                 .srcfd = static_cast<uint32_t>(answer.file.get()),
                                 .newfd_flags = answer.close_on_exec ? O_CLOEXEC : 0U};
    if (answer.number >= 0) {
      addition.flags |= SECCOMP_ADDFD_FLAG_SETFD;
      addition.newfd = answer.number;
    }
    if (::ioctl(fd(), SECCOMP_IOCTL_NOTIF_ADDFD, &addition) < 0)
      response.error = -errno;
    else if (answer.returns_number)
      return;
  }
  ::ioctl(fd(), SECCOMP_IOCTL_NOTIF_SEND, &response);
}

bool Listener::has_callers() const {
  pollfd watched{.fd = fd()};
  ::poll(&watched, 1, 0);
  return !(watched.revents & POLLHUP);
}

bool Listener::is_waiting(const Notification& notification) const {
  return ::ioctl(fd(), SECCOMP_IOCTL_NOTIF_ID_VALID, &notification.id) == 0;
}

}  // namespace gatesh::sandbox
