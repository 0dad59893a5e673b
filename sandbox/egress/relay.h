// Carries bytes between a socket of the sandbox's network and one of the machine's, without copying them
// while the receiver keeps up. Half-closes and resets are passed on as they came.
#pragma once

#include "sandbox/egress/loop.h"
#include "sandbox/egress/tls_hello.h"
#include "sandbox/egress/traffic_log.h"

namespace gatesh::egress {

struct Link {
  UniqueFd inside;
  UniqueFd outside;
  std::shared_ptr<Counters> counters;
  // If set, a TLS handshake from inside is held back until it is whole, and goes on only if this admits it.
  std::function<bool(const Hello&)> admits;
};

class Relay {
 public:
  explicit Relay(Loop& loop) : loop_{loop} {}

  // From any thread.
  void carry(Link link);

 private:
  class Connection;

  Status open_pipe();

  Loop& loop_;
  // One pipe serves every connection, and is empty between turns. A pipe each would use up the person's
  // allowance of pipe memory, and shrink the pipes of all their programs.
  UniqueFd pipe_output_;
  UniqueFd pipe_input_;
};

}  // namespace gatesh::egress
