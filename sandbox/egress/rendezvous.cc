#include "sandbox/egress/rendezvous.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "sandbox/kernel/descriptors.h"

namespace gatesh::egress {
namespace {

constexpr std::chrono::seconds kLongestHandshake{10};

// Any number of these can share an address and port.
Result<UniqueFd> bound_inside(const SocketSource& inside, const Endpoint& endpoint) {
  TRY_ASSIGN(UniqueFd socket, inside(endpoint.address.family(), SOCK_STREAM));
  set_option(socket.get(), SOL_SOCKET, SO_REUSEADDR);
  set_option(socket.get(), SOL_SOCKET, SO_REUSEPORT);
  set_option(socket.get(), IPPROTO_IP, IP_FREEBIND);
  TRY(bind_to(socket.get(), endpoint));
  return socket;
}

Result<UniqueFd> listen_silently(const SocketSource& inside, const Endpoint& endpoint) {
  TRY_ASSIGN(UniqueFd socket, bound_inside(inside, endpoint));
  sock_filter drop = BPF_STMT(BPF_RET | BPF_K, 0);
  const sock_fprog filter{1, &drop};
  TRY(checked(::setsockopt(socket.get(), SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof filter),
              "setsockopt"));
  TRY(checked(::listen(socket.get(), 1), "listen"));
  return socket;
}

}  // namespace

Result<ProgramSocket> ProgramSocket::find(const sandbox::Tracee& tracee, int number) {
  ProgramSocket found;
  found.number_ = number;
  TRY_ASSIGN(found.process_, sandbox::open_process(tracee.thread()));
  TRY(tracee.confirm());
  return found;
}

Result<UniqueFd> ProgramSocket::borrow() const {
  UniqueFd copy{::syscall(SYS_pidfd_getfd, process_.get(), number_, 0)};
  TRY(checked(copy.get(), "pidfd_getfd"));
  return copy;
}

Status connect_for_program(int socket, const Endpoint& endpoint) {
  const int flags = ::fcntl(socket, F_GETFL);
  ::fcntl(socket, F_SETFL, flags | O_NONBLOCK);
  Status started = start_connecting(socket, endpoint);
  ::fcntl(socket, F_SETFL, flags);
  return started;
}

Result<Rendezvous> Rendezvous::hold(const SocketSource& inside, ProgramSocket program, int socket,
                                    Endpoint asked) {
  Rendezvous rendezvous;
  rendezvous.program_ = std::move(program);
  rendezvous.cookie_ = cookie_of(socket, SO_COOKIE);
  auto listener = listen_silently(inside, asked);
  // A server inside has that port on every address. Only getpeername can tell that we use another.
  if (!listener) listener = listen_silently(inside, {asked.address, 0});
  TRY_ASSIGN(rendezvous.silent_listener_, std::move(listener));
  TRY(connect_for_program(socket, local_endpoint(rendezvous.silent_listener_.get())));
  return rendezvous;
}

Result<Rendezvous> Rendezvous::join(int family, UniqueFd& programs) {
  TRY_ASSIGN(const UniqueFd listener, listen_at(open_outside, {kLoopback4, 0}));
  TRY_ASSIGN(programs, open_outside(family, SOCK_STREAM));
  TRY(start_connecting(programs.get(), local_endpoint(listener.get())));
  // Any program on the machine might get to the listener first.
  for (const Clock::time_point deadline = Clock::now() + kLongestHandshake;;) {
    TRY(await_socket(listener.get(), POLLIN, deadline));
    sockaddr_in peer{};
    socklen_t size = sizeof peer;
    Rendezvous rendezvous;
    rendezvous.joined_ = UniqueFd{
        ::accept4(listener.get(), reinterpret_cast<sockaddr*>(&peer), &size, SOCK_NONBLOCK | SOCK_CLOEXEC)};
    TRY(checked(rendezvous.joined_.get(), "accept"));
    if (ntohs(peer.sin_port) == local_endpoint(programs.get()).port &&
        peer.sin_addr.s_addr == htonl(INADDR_LOOPBACK))
      return rendezvous;
  }
}

Result<UniqueFd> Rendezvous::waiting_socket() const {
  TRY_ASSIGN(UniqueFd socket, program_.borrow());
  if (cookie_of(socket.get(), SO_COOKIE) != cookie_ || tcp_state(socket.get()) != TCP_SYN_SENT)
    return system_error("connect", ECONNABORTED);
  return socket;
}

Result<UniqueFd> Rendezvous::complete(const SocketSource& inside) const {
  if (joined_) return UniqueFd{::fcntl(joined_.get(), F_DUPFD_CLOEXEC, 0)};
  TRY_ASSIGN(UniqueFd ours, bound_inside(inside, local_endpoint(silent_listener_.get())));
  // While we hold the program's socket, no other process can take over its port.
  TRY_ASSIGN(const UniqueFd theirs, waiting_socket());
  TRY(start_connecting(ours.get(), local_endpoint(theirs.get())));
  TRY(await_socket(ours.get(), POLLOUT, Clock::now() + kLongestHandshake));
  return ours;
}

void Rendezvous::cut_off() const {
  if (const auto socket = waiting_socket()) ::shutdown(socket->get(), SHUT_RDWR);
}

}  // namespace gatesh::egress
