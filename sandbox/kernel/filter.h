// The system call filters. filter_main.cc says what they allow, and compiles them at build time.
#pragma once

#include <linux/filter.h>

#include <cstdint>
#include <optional>
#include <span>

#include "base/fd.h"
#include "base/result.h"

namespace gatesh::sandbox {

// Each call that stops for the supervisor, by its name in the kernel. The file calls come first.
// clang-format off
#define GATESH_WATCHED_CALLS(X)                                                                     \
  X(open) X(openat) X(openat2) X(creat) X(truncate) X(truncate64) X(mknod) X(mknodat) X(symlink)    \
  X(mkdir) X(mkdirat) X(chmod) X(fchmod) X(fchmodat) X(ftruncate) X(ftruncate64) X(fallocate)       \
  X(fcntl) X(fcntl64)                                                                               \
  X(symlinkat) X(link) X(linkat) X(rename) X(renameat) X(renameat2) X(unlink) X(unlinkat) X(rmdir)  \
  X(chroot) X(connect) X(bind) X(listen) X(execve) X(execveat)
// And those that stop only in the tier without namespaces.
#define GATESH_CALLS_WATCHED_ON_SHARED_MACHINE(X)                                                   \
  X(kill) X(tkill) X(tgkill) X(rt_sigqueueinfo) X(rt_tgsigqueueinfo)                                \
  X(prlimit64) X(sched_setaffinity) X(sched_setscheduler) X(sched_setparam) X(sched_setattr)        \
  X(setpriority) X(ioprio_set)                                                                      \
  X(setxattr) X(lsetxattr) X(removexattr) X(lremovexattr)                                           \
  X(socket) X(recvfrom) X(recvmsg) X(getsockname)
// And those that guard/other_ids.h answers.
#define GATESH_CALLS_THAT_NAME_IDS(X)                                                               \
  X(chown) X(lchown) X(fchown) X(fchownat)                                                          \
  X(setuid) X(setgid) X(setreuid) X(setregid) X(setresuid) X(setresgid)
// clang-format on

enum class WatchedCall : uint8_t {
#define GATESH_ENUMERATOR(name) name,
  GATESH_WATCHED_CALLS(GATESH_ENUMERATOR) GATESH_CALLS_WATCHED_ON_SHARED_MACHINE(GATESH_ENUMERATOR)
      GATESH_CALLS_THAT_NAME_IDS(GATESH_ENUMERATOR)
#undef GATESH_ENUMERATOR
};

// `recvfrom`, `recvmsg` and `getsockname` stop only on these descriptors: see egress/resolver_lines.h. They
// are the highest that `select` can wait on.
constexpr int kLineNumbers = 64;
constexpr int kFirstLineNumber = 1024 - kLineNumbers;

struct FilterChoice {
  bool watches_reads = false;  // needed only under a `Read` denial
  bool for_root = false;
  bool shares_machine = false;  // the tier without namespaces

  [[nodiscard]] constexpr size_t index() const {
    return (watches_reads ? 1 : 0) + (for_root ? 2 : 0) + (shares_machine ? 4 : 0);
  }
  void serialize(auto& archive) { archive(watches_reads, for_root, shares_machine); }
};

// Returns the listener on which the watched calls arrive.
Result<UniqueFd> load_filter(FilterChoice choice);

// Whether this kernel makes a watched call again that a signal has interrupted.
[[nodiscard]] bool restarts_waiting_calls();

// For sandbox/jail.h. It lets through only what a program needs to read files and start others.
Status load_jail_filter();

[[nodiscard]] std::optional<WatchedCall> watched_call(uint32_t architecture, int number);

// Asks the filter itself, since a variable could be set by anyone.
[[nodiscard]] bool is_inside_sandbox();
constexpr int kInsideQuestion = 0x67617465;  // a prctl option that no kernel has
constexpr int kInsideAnswer = 0x7a7;         // and an errno that none returns

// The generated part.
struct CallNumber {
  uint32_t architecture;
  int number;
  WatchedCall call;
};
[[nodiscard]] std::span<const sock_filter> compiled_filter(size_t index);
[[nodiscard]] std::span<const sock_filter> compiled_jail_filter();
[[nodiscard]] std::span<const CallNumber> watched_call_numbers();

}  // namespace gatesh::sandbox
