#include "sandbox/watch/interruptions.h"

#include <linux/sched.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace gatesh::sandbox {
namespace {

long times_asleep() {
  rusage usage{};
  ::getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw;
}

}  // namespace

// Since Linux 6.12, a thread that asks for a short time slice runs sooner when it wakes. That takes no
// privilege.
Interruptions::Interruptions() {
  constexpr uint64_t kShortestSlice = 100'000;
  struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t slice, deadline, period;
  } attributes{};  // sched_attr, which older C libraries lack
  if (::syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0 ||
      attributes.policy != SCHED_OTHER)
    return;
  attributes.flags = SCHED_FLAG_RESET_ON_FORK;
  attributes.slice = kShortestSlice;
  ::syscall(SYS_sched_setattr, 0, &attributes, 0);
}

void Interruptions::wait(std::span<pollfd> watched, int milliseconds) {
  const long before = times_asleep();
  ::poll(watched.data(), watched.size(), milliseconds);
  if (!(watched.front().revents & POLLIN)) has_missed_one_ |= times_asleep() > before + 1;
}

void Interruptions::note(const std::optional<Notification>& received) {
  has_missed_one_ |= !received || received->id != next_id_.value_or(received->id);
  if (received) next_id_ = received->id + 1;
}

}  // namespace gatesh::sandbox
