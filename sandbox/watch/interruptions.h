// A signal can take a caller away before its call has been picked up. This makes that rare, and notices it.
// Unless its handler restarts calls, it got EINTR, which no program expects of `mkdir`. Newer kernels restart
// such a call themselves.
#pragma once

#include <poll.h>

#include <optional>
#include <span>

#include "sandbox/watch/listener.h"

namespace gatesh::sandbox {

class Interruptions {
 public:
  // On the thread that will answer the calls.
  Interruptions();

  // poll(), with the listener first. A call that comes and goes meanwhile only wakes the thread for nothing.
  // One that does so between two waits shows only once another comes.
  void wait(std::span<pollfd> watched, int milliseconds);
  // With what the listener gave, once it was readable. The kernel numbers calls in a row.
  void note(const std::optional<Notification>& received);

  [[nodiscard]] bool may_have_failed_a_call() const { return has_missed_one_ && !restarts_waiting_calls(); }

 private:
  std::optional<uint64_t> next_id_;
  bool has_missed_one_ = false;
};

}  // namespace gatesh::sandbox
