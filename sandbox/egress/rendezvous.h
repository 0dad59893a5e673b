// Joins a program's own socket to the relay, and no other.
//
// The relay has no port that accepts connections. While the outside half is being dialled, the program's
// socket is left connecting to a listener that drops every packet. Then the relay connects *to that socket*
// from the address that it dialled, which TCP calls a simultaneous open. So the program waits, times out and
// is refused just as it would be on a real network, and no other process has anything to connect to.
#pragma once

#include "sandbox/egress/sockets.h"
#include "sandbox/watch/tracee.h"

namespace gatesh::egress {

// A descriptor in a sandboxed process. It holds no reference to the socket, which must close when the
// program closes it.
class ProgramSocket {
 public:
  static Result<ProgramSocket> find(const sandbox::Tracee& tracee, int number);

  // A copy, if the descriptor is still open.
  Result<UniqueFd> borrow() const;

 private:
  UniqueFd process_;
  int number_ = -1;
};

// Starts connecting a borrowed socket, without waiting even if it is a blocking one.
Status connect_for_program(int socket, const Endpoint& endpoint);

class Rendezvous {
 public:
  // `socket` is borrowed from `program`, and `asked` is what it dialled.
  static Result<Rendezvous> hold(const SocketSource& inside, ProgramSocket program, int socket,
                                 Endpoint asked);

  // Without namespaces: two sockets that are connected already, one of them for the program.
  static Result<Rendezvous> join(int family, UniqueFd& programs);

  // The relay's end of the connection. Fails if the program has given up.
  Result<UniqueFd> complete(const SocketSource& inside) const;

  // Fails the program's `connect` now, with ECONNRESET. If the rendezvous is merely dropped, the program gets
  // ECONNREFUSED when the kernel next repeats its SYN.
  void cut_off() const;

 private:
  Result<UniqueFd> waiting_socket() const;

  ProgramSocket program_;
  uint64_t cookie_ = 0;
  UniqueFd silent_listener_;
  UniqueFd joined_;
};

}  // namespace gatesh::egress
