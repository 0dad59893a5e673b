// A server's socket on a free port of this machine, for gatesh's trials of itself.
#pragma once

#include <cstdint>

#include "base/fd.h"
#include "base/result.h"

namespace gatesh {

class LoopbackListener {
 public:
  Status listen();

  // No descriptor if nobody has connected by then.
  [[nodiscard]] UniqueFd accept(int milliseconds_to_wait = 0) const;

  [[nodiscard]] uint16_t port() const { return port_; }

 private:
  UniqueFd socket_;
  uint16_t port_ = 0;
};

}  // namespace gatesh
