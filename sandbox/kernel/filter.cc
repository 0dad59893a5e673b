#include "sandbox/kernel/filter.h"

#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

namespace gatesh::sandbox {
namespace {

// With SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, signals cannot interrupt a call that the supervisor has picked
// up.
constexpr unsigned long kOncePickedUp = 1UL << 5;
// With SECCOMP_FILTER_FLAG_RESTART_BEFORE_RECV, one that they interrupt sooner is made again.
constexpr unsigned long kRestartsBefore = 1UL << 6;

sock_fprog as_program(std::span<const sock_filter> instructions) {
  return {static_cast<unsigned short>(instructions.size()), const_cast<sock_filter*>(instructions.data())};
}

}  // namespace

Result<UniqueFd> load_filter(FilterChoice choice) {
  const sock_fprog program = as_program(compiled_filter(choice.index()));
  // Without SPEC_ALLOW some kernels turn on a speculation barrier that slows every build.
  constexpr unsigned long kFlags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
  for (const unsigned long newer : {kOncePickedUp | kRestartsBefore, kOncePickedUp, 0UL}) {
    if (UniqueFd listener{::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, kFlags | newer, &program)})
      return listener;
    if (errno != EINVAL) break;
  }
  if (errno != EBUSY) return system_error("cannot load the system call filter");
  return Error{
      .cause = "another program already watches this process's system calls, and the kernel allows only one",
      .remedy = "run gatesh outside that sandbox (under WSL, turn off mirrored networking)"};
}

// The flags are checked before the filter's address is.
bool restarts_waiting_calls() {
  constexpr unsigned long kFlags = SECCOMP_FILTER_FLAG_NEW_LISTENER | kOncePickedUp | kRestartsBefore;
  return ::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, kFlags, nullptr) != 0 && errno == EFAULT;
}

Status load_jail_filter() {
  const sock_fprog program = as_program(compiled_jail_filter());
  return checked(::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program),
                 "seccomp");
}

std::optional<WatchedCall> watched_call(uint32_t architecture, int number) {
  for (const CallNumber& known : watched_call_numbers())
    if (known.number == number && known.architecture == architecture) return known.call;
  return std::nullopt;
}

bool is_inside_sandbox() { return ::prctl(kInsideQuestion, 0, 0, 0, 0) == -1 && errno == kInsideAnswer; }

}  // namespace gatesh::sandbox
