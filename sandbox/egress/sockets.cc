#include "sandbox/egress/sockets.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>

namespace gatesh::egress {
namespace {

int call_with_address(decltype(::connect) call, int socket, const Endpoint& endpoint) {
  const std::string bytes = endpoint.to_sockaddr(option_of(socket, SOL_SOCKET, SO_DOMAIN));
  return call(socket, reinterpret_cast<const sockaddr*>(bytes.data()), bytes.size());
}

template <typename Value>
Value read_option(int socket, int level, int name, Value fallback) {
  socklen_t size = sizeof fallback;
  ::getsockopt(socket, level, name, &fallback, &size);
  return fallback;
}

// The SYN counts as an acknowledged byte. The C library's tcp_info ends before that field.
bool was_ever_connected(int socket) {
  constexpr size_t kBytesAcknowledged = 15;
  return read_option(socket, IPPROTO_TCP, TCP_INFO, std::array<uint64_t, kBytesAcknowledged + 1>{}).back() >
         0;
}

}  // namespace

Result<UniqueFd> open_outside(int family, int type) {
  UniqueFd socket{::socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
  TRY(checked(socket.get(), "socket"));
  return socket;
}

void set_option(int socket, int level, int name, int value) {
  ::setsockopt(socket, level, name, &value, sizeof value);
}

int option_of(int socket, int level, int name) { return read_option(socket, level, name, -1); }

uint64_t cookie_of(int socket, int name) { return read_option<uint64_t>(socket, SOL_SOCKET, name, 0); }

// The state is the first byte of tcp_info.
int tcp_state(int socket) { return read_option<uint8_t>(socket, IPPROTO_TCP, TCP_INFO, 0); }

Endpoint local_endpoint(int socket) {
  sockaddr_in6 address{};
  socklen_t size = sizeof address;
  ::getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size);
  return Endpoint::from_sockaddr({reinterpret_cast<const char*>(&address), sizeof address})
      .value_or(Endpoint{});
}

Status bind_to(int socket, const Endpoint& endpoint) {
  return checked(call_with_address(::bind, socket, endpoint), "bind");
}

Status start_connecting(int socket, const Endpoint& endpoint) {
  if (call_with_address(::connect, socket, endpoint) == 0 || errno == EINPROGRESS) return {};
  return system_error("connect");
}

Result<UniqueFd> start_connection(const SocketSource& source, const Endpoint& endpoint) {
  TRY_ASSIGN(UniqueFd socket, source(endpoint.address.family(), SOCK_STREAM));
  TRY(start_connecting(socket.get(), endpoint));
  return socket;
}

Result<UniqueFd> listen_at(const SocketSource& source, const Endpoint& endpoint) {
  TRY_ASSIGN(UniqueFd socket, source(endpoint.address.family(), SOCK_STREAM));
  set_option(socket.get(), SOL_SOCKET, SO_REUSEADDR);
  TRY(bind_to(socket.get(), endpoint));
  TRY(checked(::listen(socket.get(), SOMAXCONN), "listen"));
  return socket;
}

Status await_socket(int socket, short events, Clock::time_point deadline) {
  pollfd watched{.fd = socket, .events = events};
  if (TEMP_FAILURE_RETRY(::poll(&watched, 1, milliseconds_until(deadline))) <= 0)
    return system_error("connect", ETIMEDOUT);
  // A connection that was made and then reset keeps that error for whoever reads its last bytes.
  if (!(watched.revents & POLLERR) || was_ever_connected(socket)) return {};
  return system_error("connect", option_of(socket, SOL_SOCKET, SO_ERROR));
}

int milliseconds_until(Clock::time_point deadline) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
  return static_cast<int>(std::clamp<int64_t>(left, 0, INT32_MAX));
}

void abort_on_close(int socket) {
  const linger at_once{.l_onoff = 1, .l_linger = 0};
  ::setsockopt(socket, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
}

}  // namespace gatesh::egress
