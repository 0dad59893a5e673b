#include "runner/records/audit/syslog.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <syslog.h>

#include "base/text.h"

namespace gatesh {

// Not syslog(3), which knows only one socket and waits on it without end.
Result<UniqueFd> connect_to_syslog(const std::string& socket) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (socket.size() >= sizeof address.sun_path) return system_error(socket, ENAMETOOLONG);
  socket.copy(address.sun_path, socket.size());
  UniqueFd fd{::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
  constexpr timeval kLongestWait{.tv_usec = 100'000};
  ::setsockopt(fd.get(), SOL_SOCKET, SO_SNDTIMEO, &kLongestWait, sizeof kLongestWait);
  TRY(checked(::connect(fd.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), socket));
  return fd;
}

Status send_to_syslog(const std::string& socket, std::string_view line, bool is_warning) {
  TRY_ASSIGN(const UniqueFd fd, connect_to_syslog(socket));
  const std::string message =
      concat('<', LOG_AUTHPRIV | (is_warning ? LOG_WARNING : LOG_INFO), ">gatesh[", ::getpid(), "]: ", line);
  return checked(::send(fd.get(), message.data(), message.size(), MSG_NOSIGNAL), socket);
}

}  // namespace gatesh
