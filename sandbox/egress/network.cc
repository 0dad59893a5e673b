#include "sandbox/egress/network.h"

#include <sys/socket.h>

#include "sandbox/egress/resolver.h"

namespace gatesh::egress {

Status Network::open(SocketSource source) {
  inside = std::move(source);
  TRY_ASSIGN(const UniqueFd sample, inside(AF_INET, SOCK_DGRAM));
  cookie = cookie_of(sample.get(), SO_NETNS_COOKIE);
  TRY(loop.open());
  return serve_names(loop, inside, names);
}

Status Network::open_on_shared_machine() {
  inside = open_outside;
  return loop.open();
}

}  // namespace gatesh::egress
