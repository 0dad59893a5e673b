// The signals that are passed on to a command. They are held back from the moment that it could start.
#pragma once

#include <csignal>

#include "base/fd.h"
#include "base/result.h"

namespace gatesh {

class HeldSignals {
 public:
  // Until release(), or else until the process ends.
  static Result<HeldSignals> hold();

  // Readable while one is waiting.
  [[nodiscard]] int fd() const { return waiting_.get(); }
  // No command has started after all, so they are for this process.
  void release() const;
  // The same, for those that are waiting now. False if one is left.
  [[nodiscard]] bool deliver() const;

 private:
  UniqueFd waiting_;
  sigset_t blocked_before_{};
};

}  // namespace gatesh
