#include "runner/frontends/loopback.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

namespace gatesh {

Status LoopbackListener::listen() {
  socket_ = UniqueFd{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)};
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (::bind(socket_.get(), generic, size) != 0 || ::listen(socket_.get(), 8) != 0 ||
      ::getsockname(socket_.get(), generic, &size) != 0)
    return system_error("cannot listen on the loopback");
  port_ = ntohs(address.sin_port);
  return {};
}

UniqueFd LoopbackListener::accept(int milliseconds_to_wait) const {
  pollfd waiting{.fd = socket_.get(), .events = POLLIN};
  ::poll(&waiting, 1, milliseconds_to_wait);
  return UniqueFd{::accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC)};
}

}  // namespace gatesh
