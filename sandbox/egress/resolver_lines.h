// What a program gets for a UDP socket in the tier without namespaces. A real one could send anywhere. This
// one has the resolver at its other end, whatever address the program gives, which is all that most programs
// want UDP for.
//
// musl and c-ares look at where a reply came from, and a Unix socket does not say. So lines get descriptor
// numbers of their own, on which the filter stops the calls that ask, and the supervisor fills the address
// in.
#pragma once

#include <deque>

#include "sandbox/egress/network.h"
#include "sandbox/watch/tracee.h"

namespace gatesh::egress {

class ResolverLines {
 public:
  explicit ResolverLines(Network& network) : network_{network} {}

  // For `socket`.
  Result<sandbox::CallResponse> open(const sandbox::Notification& call, const sandbox::Tracee& tracee);
  // For `recvfrom`, `recvmsg` and `getsockname`.
  Result<sandbox::CallResponse> tell_address(const sandbox::Notification& call,
                                             const sandbox::Tracee& tracee) const;

 private:
  Network& network_;
  std::deque<ino_t> latest_;
};

}  // namespace gatesh::egress
