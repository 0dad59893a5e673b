// A thread that waits in the kernel for one job's watched calls, so that each is picked up at once.
//
// A signal can still take a caller away first. Unless its handler restarts calls, it then gets EINTR, which
// no program expects of `mkdir`. Newer kernels restart such a call themselves.
#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <thread>

#include "sandbox/watch/listener.h"

namespace gatesh::sandbox {

class Receiver {
 public:
  // Called on the receiver's thread, for one call at a time.
  using Answerer = std::function<void(const Notification&)>;

  Receiver(const Listener& listener, Answerer answer) : listener_{listener}, answer_{std::move(answer)} {}
  // Waits for the call that is being answered.
  ~Receiver();

  Status start();

  [[nodiscard]] bool may_have_failed_a_call() const { return has_missed_one_ && !restarts_waiting_calls(); }

 private:
  void run();

  const Listener& listener_;
  Answerer answer_;
  std::atomic<bool> is_wanted_ = true;
  std::atomic<bool> has_missed_one_ = false;
  std::promise<void> ended_;
  std::thread thread_;
};

}  // namespace gatesh::sandbox
