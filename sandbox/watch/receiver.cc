#include "sandbox/watch/receiver.h"

#include <linux/sched.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

namespace gatesh::sandbox {
namespace {

// Since Linux 6.12, a thread that asks for one runs sooner when it wakes. That takes no privilege.
void ask_for_short_time_slice() {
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

}  // namespace

Status Receiver::start() {
  try {
    thread_ = std::thread{&Receiver::run, this};
  } catch (const std::system_error& problem) {
    return system_error("the supervisor cannot start a thread", problem.code().value());
  }
  return {};
}

Receiver::~Receiver() {
  if (!thread_.joinable()) return;
  is_wanted_ = false;
  // Before Linux 6.11, the wait goes on after the last caller has gone. A signal may come just before it
  // begins.
  struct sigaction only_interrupts{};
  only_interrupts.sa_handler = [](int) {};
  ::sigaction(SIGRTMIN, &only_interrupts, nullptr);
  const std::future<void> end = ended_.get_future();
  do {
    ::pthread_kill(thread_.native_handle(), SIGRTMIN);
  } while (end.wait_for(std::chrono::milliseconds{1}) != std::future_status::ready);
  thread_.join();
}

void Receiver::run() {
  ask_for_short_time_slice();
  std::optional<uint64_t> next_id;  // the kernel numbers calls in a row
  while (is_wanted_) {
    const auto call = listener_.receive();
    if (!call && !listener_.has_callers()) break;
    if (call ? call->id != next_id.value_or(call->id) : call.error().code == ENOENT) has_missed_one_ = true;
    if (!call) continue;
    next_id = call->id + 1;
    answer_(*call);
  }
  ended_.set_value();
}

}  // namespace gatesh::sandbox
