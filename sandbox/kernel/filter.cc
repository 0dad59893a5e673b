#include "sandbox/kernel/filter.h"

#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

namespace gatesh::sandbox {

Result<UniqueFd> load_filter(FilterChoice choice) {
  const std::span<const sock_filter> instructions = compiled_filter(choice.index());
  const sock_fprog program{.len = static_cast<unsigned short>(instructions.size()),
                           .filter = const_cast<sock_filter*>(instructions.data())};
  // Without SPEC_ALLOW some kernels turn on a speculation barrier that slows every build.
  // WAIT_KILLABLE_RECV keeps signals from interrupting a call that the supervisor has picked up.
  constexpr unsigned long kFlags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW |
                                   SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
  UniqueFd listener{::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, kFlags, &program)};
  if (!listener) return system_error("cannot load the system call filter");
  return listener;
}

std::optional<WatchedCall> watched_call(uint32_t architecture, int number) {
  for (const CallNumber& known : watched_call_numbers())
    if (known.number == number && known.architecture == architecture) return known.call;
  return std::nullopt;
}

bool is_inside_sandbox() { return ::prctl(kInsideQuestion, 0, 0, 0, 0) == -1 && errno == kInsideAnswer; }

}  // namespace gatesh::sandbox
