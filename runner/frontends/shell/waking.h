// A stray SIGSTOP on any of gatesh's own processes would hang every command. So a caller that hears nothing
// for a while looks for stopped ones, and continues them.
#pragma once

#include <sys/types.h>

#include <string>
#include <utility>

#include "base/channel.h"

namespace gatesh {

// Returns the supervisor's pid, or 0 if it is in a PID namespace that we cannot see.
pid_t wake_supervisor(const Channel& supervisor);

// Looks less often the longer the silence lasts.
class Waker {
 public:
  // The folder of the supervisor's socket.
  explicit Waker(std::string folder) : folder_{std::move(folder)} {}

  [[nodiscard]] int milliseconds_to_wait() const { return wait_; }
  pid_t wake();

 private:
  std::string folder_;
  int wait_ = 500;
};

}  // namespace gatesh
