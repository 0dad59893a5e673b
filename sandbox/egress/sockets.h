// Small operations on sockets. Every socket made here is non-blocking and close-on-exec.
#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "base/fd.h"
#include "base/result.h"
#include "sandbox/egress/address.h"

namespace gatesh::egress {

using Clock = std::chrono::steady_clock;

// Makes a socket of one network: the sandbox's, or with open_outside the machine's.
using SocketSource = std::function<Result<UniqueFd>(int family, int type)>;
Result<UniqueFd> open_outside(int family, int type);

void set_option(int socket, int level, int name, int value = 1);
// -1 if the socket has no such option.
[[nodiscard]] int option_of(int socket, int level, int name);
// SO_COOKIE or SO_NETNS_COOKIE, which no other socket or network ever has. 0 for what is not a socket.
[[nodiscard]] uint64_t cookie_of(int socket, int name);
// TCP_ESTABLISHED and so on.
[[nodiscard]] int tcp_state(int socket);
[[nodiscard]] Endpoint local_endpoint(int socket);

Status bind_to(int socket, const Endpoint& endpoint);
// Succeeds once the connection is under way.
Status start_connecting(int socket, const Endpoint& endpoint);
Result<UniqueFd> start_connection(const SocketSource& source, const Endpoint& endpoint);
Result<UniqueFd> listen_at(const SocketSource& source, const Endpoint& endpoint);

// `events` are poll's. Fails if the connection could not be made, or with ETIMEDOUT.
Status await_socket(int socket, short events, Clock::time_point deadline);
[[nodiscard]] int milliseconds_until(Clock::time_point deadline);

// Closing it will then send a reset.
void abort_on_close(int socket);

}  // namespace gatesh::egress
