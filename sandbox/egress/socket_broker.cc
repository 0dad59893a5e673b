#include "sandbox/egress/socket_broker.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/xattr.h>

#include <future>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/egress/resolver.h"
#include "sandbox/guard/host_sockets.h"
#include "sandbox/kernel/mounts.h"
#include "sandbox/kernel/processes.h"

namespace gatesh::egress {
namespace {

using sandbox::CallResponse;
using sandbox::WatchedCall;

constexpr size_t kMostBoundSockets = 64;
constexpr size_t kMostServers = 1024;
constexpr size_t kPathOffset = offsetof(sockaddr_un, sun_path);

Status call_with_name(decltype(::connect) call, int socket, std::string_view name) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (name.size() > sizeof address.sun_path) return Error{.code = ENAMETOOLONG};
  name.copy(address.sun_path, name.size());
  return checked(call(socket, reinterpret_cast<sockaddr*>(&address), kPathOffset + name.size()), "socket");
}

// Programs read the name back and pass it on, so it must be the path itself, which the kernel walks afresh. A
// thread that can make sockets only in the folder that was ruled on cannot be led elsewhere meanwhile.
Status bind_to_path(int socket, const std::string& path) {
  TRY_ASSIGN(const UniqueFd folder,
             sandbox::open_within(AT_FDCWD, std::string{parent_path(path)}, O_PATH | O_DIRECTORY));
  if (path.size() > sizeof(sockaddr_un::sun_path))
    return call_with_name(::bind, socket, join_path(descriptor_path(folder.get()), file_name(path)));
  const auto bind = [&]() -> Status {
    TRY(sandbox::confine_sockets_of_thread(folder.get()));
    return call_with_name(::bind, socket, path);
  };
  try {
    return std::async(std::launch::async, bind).get();
  } catch (const std::system_error&) {
    return Error{.code = EAGAIN};
  }
}

// We call `listen` for every server inside, and the kernel remembers who did.
bool is_served_inside(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return ::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.pid == ::getpid();
}

// An abstract name starts with a NUL. A path comes back clean and real.
Result<std::string> unix_name_in(const std::string& address, const sandbox::Tracee& tracee,
                                 sandbox::LastLink last) {
  if (address.size() <= kPathOffset) return Error{.code = EINVAL};
  if (address[kPathOffset] == '\0') return address.substr(kPathOffset);
  TRY_ASSIGN(sandbox::ResolvedPath resolved,
             tracee.resolve(AT_FDCWD, sandbox::socket_path_in(address), last));
  if (resolved.path.empty()) return Error{.code = ENOENT};
  return std::move(resolved.path);
}

std::string identity_of(int file) {
  const struct stat info = entry_info("", file).value_or<struct stat>({});
  return concat(info.st_dev, ':', info.st_ino);
}

// The C library lists the machine's addresses before each look-up. Changing them takes the sender's
// capabilities too, and commands have none.
Result<UniqueFd> bind_to_routing_table(const std::string& address) {
  TRY_ASSIGN(UniqueFd socket, open_outside(AF_NETLINK, SOCK_RAW));
  TRY(checked(::bind(socket.get(), reinterpret_cast<const sockaddr*>(address.data()), address.size()),
              "bind"));
  return socket;
}

}  // namespace

// What /proc tells of it: containers refuse the call that would copy the descriptor itself.
struct SocketBroker::ProgramsSocket {
  static Result<ProgramsSocket> find(const sandbox::Tracee& tracee, int number) {
    const std::string link = tracee.proc_path(concat("fd/", number));
    std::array<char, 32> protocol{};
    if (::getxattr(link.c_str(), "system.sockprotoname", protocol.data(), protocol.size() - 1) < 0)
      return Error{.code = errno == ENOENT ? EBADF : ENOTSOCK};
    const std::string details = read_file(tracee.proc_path(concat("fdinfo/", number))).value_or("");
    const std::string_view name = protocol.data();
    return ProgramsSocket{
        .number = number,
        .family = name == "TCP"              ? AF_INET
                  : name == "TCPv6"          ? AF_INET6
                  : name.starts_with("UNIX") ? AF_UNIX
                                             : AF_UNSPEC,
        .type = name == "UNIX" ? SOCK_SEQPACKET : SOCK_STREAM,
        .flags = static_cast<int>(std::strtol(sandbox::field_of(details, "flags").c_str(), nullptr, 8)),
        .inode = target_info(link).value_or<struct stat>({}).st_ino};
  }

  [[nodiscard]] CallResponse replaced_by(UniqueFd socket) const {
    ::fcntl(socket.get(), F_SETFL, flags & O_NONBLOCK);
    return CallResponse::replaced(number, std::move(socket), flags & O_CLOEXEC);
  }

  int number;
  int family;
  int type;
  int flags;
  ino_t inode;
};

CallResponse SocketBroker::answer(const sandbox::Notification& call, const sandbox::Tracee& tracee) {
  auto answer = decide(call, tracee);
  return answer ? *std::move(answer)
                : CallResponse::refuse(answer.error().code != 0 ? answer.error().code : EACCES);
}

Result<CallResponse> SocketBroker::decide(const sandbox::Notification& call, const sandbox::Tracee& tracee) {
  const auto [first, second, third, d, e, f] = call.arguments;
  if (call.call == WatchedCall::socket) return lines_.open(call, tracee);
  if (asks_for_address(call.call)) return lines_.tell_address(call, tracee);
  TRY_ASSIGN(const ProgramsSocket socket, ProgramsSocket::find(tracee, static_cast<int>(first)));
  if (call.call == WatchedCall::listen) {
    TRY(tracee.confirm());
    return listen(socket, static_cast<int>(second));
  }
  TRY_ASSIGN(const std::string address,
             tracee.read_bytes(second, std::min<size_t>(static_cast<uint32_t>(third), sizeof(sockaddr_un))));
  TRY(tracee.confirm());
  const bool binds = call.call == WatchedCall::bind;
  const auto endpoint = Endpoint::from_sockaddr(address);
  if (socket.family == AF_UNSPEC && binds) {
    TRY_ASSIGN(UniqueFd routes, bind_to_routing_table(address));
    return socket.replaced_by(std::move(routes));
  }
  // Netlink talks to the kernel unasked, and a line to the resolver is connected already.
  if (socket.family == AF_UNSPEC) return CallResponse::done();
  if (socket.family == AF_UNIX && endpoint)
    return binds || endpoint->port == kNameServer.port ? CallResponse::done()
                                                       : CallResponse::refuse(ENETUNREACH);
  if (socket.family != AF_UNIX && !endpoint) return CallResponse::refuse(EAFNOSUPPORT);
  if (binds && (find_bound(socket) != bound_.end() || has(listening_, socket.inode)))
    return CallResponse::refuse(EINVAL);
  if (binds && endpoint &&
      endpoint->to_sockaddr(socket.family).substr(0, sizeof(sa_family_t)) !=
          address.substr(0, sizeof(sa_family_t)))
    return CallResponse::refuse(socket.family == AF_INET ? EAFNOSUPPORT : EINVAL);

  Result<UniqueFd> ours;
  if (endpoint) {
    ours = binds ? bind_to_loopback(*endpoint, socket.family)
                 : access_.connect_on_behalf(*endpoint, socket.family);
    // The program's own options went with its socket, and this is the one that it would miss.
    if (ours) set_option(ours->get(), IPPROTO_TCP, TCP_NODELAY);
  } else {
    TRY_ASSIGN(const std::string name,
               unix_name_in(address, tracee, binds ? sandbox::LastLink::keep : sandbox::LastLink::follow));
    TRY(tracee.confirm());
    ours = binds ? bind_to_name(name, socket.type) : connect_to_name(name, socket.type);
  }
  if (!ours) return ours.error();
  if (binds) bound_.emplace_back(::fcntl(ours->get(), F_DUPFD_CLOEXEC, 0));
  if (bound_.size() > kMostBoundSockets) bound_.pop_front();
  return socket.replaced_by(*std::move(ours));
}

Result<UniqueFd> SocketBroker::bind_to_loopback(Endpoint asked, int family) {
  // As for a server that binds to the machine's own name.
  if (network_.names.name_at(asked.address)) asked.address = kLoopback4;
  if (!asked.address.is_loopback()) return Error{.code = EADDRNOTAVAIL};
  // `::` stands for both loopbacks, and 127.0.0.1 is the one that clients try, unless it is taken.
  const bool means_both = asked.address == Address{} && !network_.publisher.server_on(asked.port);
  TRY_ASSIGN(UniqueFd socket, open_outside(family, SOCK_STREAM));
  // Also keeps our copy of a socket that only probed for a free port from holding that port.
  set_option(socket.get(), SOL_SOCKET, SO_REUSEADDR);
  TRY(bind_to(socket.get(), {means_both ? kLoopback4 : asked.address.as_destination(), asked.port}));
  return socket;
}

Result<UniqueFd> SocketBroker::bind_to_name(const std::string& name, int type) {
  const Walls& walls = view_.confinement.walls;
  const bool is_path = name.front() != '\0';
  const bool may_make = (is_within_any(name, walls.write) || walls.is_private(name)) &&
                        !walls.is_protected(name) && !any_covers(walls.unwritable, name);
  if (is_path && !may_make) return Error{.code = EACCES};
  TRY_ASSIGN(UniqueFd socket, open_outside(AF_UNIX, type));
  TRY(is_path ? bind_to_path(socket.get(), name) : call_with_name(::bind, socket.get(), name));
  Result<UniqueFd> file = is_path ? sandbox::open_exactly(name) : UniqueFd{};
  if (!file) return file.error();
  const std::scoped_lock lock{network_.own_sockets_mutex};
  network_.own_sockets[name] = is_path ? identity_of(file->get()) : "";
  return socket;
}

Result<UniqueFd> SocketBroker::connect_to_name(const std::string& name, int type) {
  const bool is_path = name.front() != '\0';
  // From here on it is this very file, wherever the name comes to lead.
  TRY_ASSIGN(const UniqueFd file, is_path ? sandbox::open_exactly(name) : Result<UniqueFd>{});
  std::unique_lock lock{network_.own_sockets_mutex};
  const auto own = network_.own_sockets.find(name);
  const bool is_own =
      own != network_.own_sockets.end() && own->second == (is_path ? identity_of(file.get()) : "");
  lock.unlock();
  const auto names_it = [&name](const std::string& path) { return real_path(path) == name; };
  const bool is_listed = std::ranges::any_of(view_.confinement.host_sockets, names_it);
  if (is_own || is_listed) {
    TRY_ASSIGN(UniqueFd socket, open_outside(AF_UNIX, type));
    TRY(call_with_name(::connect, socket.get(), is_path ? descriptor_path(file.get()) : name));
    // A program outside may have taken the name since, and even the inode's number.
    if (is_listed || is_served_inside(socket.get())) return socket;
  }
  if (is_path && !sandbox::is_optional_service(name))
    access_.count({.host = "unix:" + name, .outcome = Traffic::Outcome::unlisted, .connections = 1});
  return Error{.code = is_path ? EACCES : ECONNREFUSED};
}

std::deque<UniqueFd>::iterator SocketBroker::find_bound(const ProgramsSocket& socket) {
  return std::ranges::find(bound_, socket.inode,
                           [](const UniqueFd& one) { return entry_info("", one.get())->st_ino; });
}

Result<CallResponse> SocketBroker::listen(const ProgramsSocket& socket, int backlog) {
  // Workers and event loops listen again on the socket that they are handed.
  if (has(listening_, socket.inode)) return CallResponse::done();
  const auto bound = find_bound(socket);
  const bool was_bound = bound != bound_.end();
  UniqueFd server;
  if (was_bound) {
    server = std::move(*bound);
    bound_.erase(bound);
  } else if (socket.family == AF_INET || socket.family == AF_INET6) {
    // The kernel would pick a port on every address.
    TRY_ASSIGN(server, bind_to_loopback({kLoopback4, 0}, socket.family));
  } else {
    return CallResponse::refuse(EINVAL);
  }
  TRY(checked(::listen(server.get(), backlog), "listen"));
  if (socket.family != AF_UNIX) TRY(network_.publisher.add_server(server.get()));
  listening_.push_back(entry_info("", server.get())->st_ino);
  if (listening_.size() > kMostServers) listening_.pop_front();
  return was_bound ? CallResponse::done() : socket.replaced_by(std::move(server));
}

}  // namespace gatesh::egress
