#include "sandbox/egress/access.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <future>
#include <thread>

#include "sandbox/egress/dial.h"
#include "sandbox/egress/rendezvous.h"
#include "sandbox/egress/resolver.h"

namespace gatesh::egress {
namespace {

using sandbox::CallResponse;
using Outcome = Traffic::Outcome;

// A failure within these times is `connect`'s own result. The program would have spent the first on the
// look-up anyway.
constexpr std::chrono::milliseconds kWaitForLookup{250};
constexpr std::chrono::milliseconds kWaitForDial{2};

Traffic traffic_to(const Target& target, Outcome outcome, std::string detail = "") {
  std::string host = target.name;
  if (host.empty() && target.address)
    host =
        *target.address == kLoopback4 || *target.address == kLoopback6 ? "localhost" : target.address->text();
  return {std::move(host), target.port, outcome, std::move(detail), 1};
}

// A second `connect` only asks how the first one went.
bool is_unconnected(int socket) {
  pollfd watched{.fd = socket};
  ::poll(&watched, 1, 0);
  return tcp_state(socket) == TCP_CLOSE && !(watched.revents & POLLERR);
}

// We have started the connection. A blocking call joins it in the kernel, where signals and time-outs work.
CallResponse answer_for_started(int socket) {
  return ::fcntl(socket, F_GETFL) & O_NONBLOCK ? CallResponse::refuse(EINPROGRESS) : CallResponse::proceed();
}

}  // namespace

struct CommandAccess::BorrowedSocket {
  ProgramSocket origin;
  UniqueFd copy;
};

struct CommandAccess::Route {
  bool stays_inside = false;
  std::optional<Endpoint> server;  // the sandbox's own, if one listens
  Target target;
  Addresses addresses;
};

// The outside half of one connection, on a thread of its own.
class CommandAccess::Attempt {
 public:
  Attempt(std::shared_ptr<CommandAccess> access, Target target, Addresses addresses)
      : access_{std::move(access)}, target_{std::move(target)}, addresses_{std::move(addresses)} {}

  void run() {
    const std::string_view proxy = access_->proxy_.url_for(target_);
    const Status vetted = addresses_.empty() ? look_up(!proxy.empty()) : Status{};
    if (!vetted) dialled.set_value(vetted.error().code);
    looked_up.set_value();
    Result<UniqueFd> outside = vetted ? open(proxy) : vetted.error();
    if (vetted) dialled.set_value(outside ? 0 : outside.error().code);

    const std::optional<Rendezvous> rendezvous = held.get_future().get();
    if (!rendezvous) return;
    if (!outside) {
      if (outside.error().code == ETIMEDOUT) rendezvous->cut_off();
      return;
    }
    Network& network = access_->network_;
    Link link{.outside = *std::move(outside),
              .counters = access_->traffic_log_.count(traffic_to(target_, Outcome::reached)),
              .admits = [access = access_, target = target_](const Hello& hello) {
                return admits(*access, target, hello);
              }};
    network.names.keep(target_.name);
    auto inside = rendezvous->complete(network.inside);
    if (!inside) return;
    link.inside = *std::move(inside);
    network.relay.carry(std::move(link));
  }

  std::promise<void> looked_up;
  std::promise<int> dialled;  // an errno, or 0
  std::promise<std::optional<Rendezvous>> held;

 private:
  // Behind a proxy this machine may know no outside name, and then the proxy's word has to do.
  Status look_up(bool has_proxy) {
    if (has_proxy && !access_->policy_.depends_on_address(target_)) return {};
    const auto found = access_->network_.lookup.find(target_.name);
    if (!found) return has_proxy ? Status{} : fail(found.error());
    TRY_ASSIGN(addresses_, access_->admitted(target_, *found));
    return {};
  }

  Result<UniqueFd> open(std::string_view proxy) {
    auto socket = proxy.empty() ? dial_directly(addresses_, target_.port)
                                : dial_through(proxy, target_, access_->network_.lookup);
    if (socket) return socket;
    // Proxies seldom tunnel to other ports than the web's, and ssh or psql outside would not ask one to.
    if (!proxy.empty() && target_.port != 80 && target_.port != 443) {
      if (addresses_.empty()) addresses_ = access_->network_.lookup.find(target_.name).value_or({});
      if (!addresses_.empty()) {
        TRY_ASSIGN(addresses_, access_->admitted(target_, addresses_));
        if (auto direct = dial_directly(addresses_, target_.port)) return direct;
      }
    }
    return fail(socket.error());
  }

  Error fail(Error error) {
    access_->traffic_log_.count(traffic_to(target_, Outcome::failed, error.cause));
    return error;
  }

  static bool admits(CommandAccess& access, const Target& target, const Hello& hello) {
    if (hello.kind == Hello::Kind::complete ? access.policy_.admits_handshake(target, hello.server_name)
                                            : target.name.empty())
      return true;
    access.traffic_log_.count(traffic_to(target, Outcome::wrong_name, hello.server_name));
    return false;
  }

  std::shared_ptr<CommandAccess> access_;
  Target target_;
  Addresses addresses_;  // admitted ones; empty until the name has been looked up
};

std::optional<CommandAccess::BorrowedSocket> CommandAccess::borrow_tcp_socket(const sandbox::Tracee& tracee,
                                                                              uint64_t number) const {
  auto origin = ProgramSocket::find(tracee, static_cast<int>(number));
  auto copy = origin ? origin->borrow() : origin.error();
  if (!copy) return std::nullopt;
  const int protocol = option_of(copy->get(), SOL_SOCKET, SO_PROTOCOL);
  if ((protocol != IPPROTO_TCP && protocol != IPPROTO_MPTCP) ||
      option_of(copy->get(), SOL_SOCKET, SO_TYPE) != SOCK_STREAM ||
      cookie_of(copy->get(), SO_NETNS_COOKIE) != network_.cookie)
    return std::nullopt;
  return BorrowedSocket{*std::move(origin), *std::move(copy)};
}

Error CommandAccess::refuse(const Target& target, HostObjection objection) {
  traffic_log_.count(traffic_to(target, objection.outcome, std::move(objection.detail)));
  return {.code = EACCES};
}

Result<Addresses> CommandAccess::admitted(Target target, const Addresses& addresses) {
  Addresses kept;
  HostObjection last;
  for (const Address& address : addresses) {
    target.address = address.as_destination();
    if (auto objection = policy_.objection_to(target))
      last = *std::move(objection);
    else
      kept.push_back(*target.address);
  }
  if (kept.empty()) return refuse(target, std::move(last));
  return kept;
}

CallResponse CommandAccess::connect(const sandbox::Notification& call, const sandbox::Tracee& tracee,
                                    const Endpoint& asked) {
  const Endpoint dialled{asked.address.as_destination(), asked.port};
  if (dialled.port == 0 || dialled.address == kSandbox4 || dialled.address == kSandbox6 ||
      (dialled.address == kNameServer.address && dialled.port == kNameServer.port))
    return CallResponse::proceed();
  auto socket = borrow_tcp_socket(tracee, call.arguments[0]);
  if (!socket || !is_unconnected(socket->copy.get())) return CallResponse::proceed();

  const std::string name = network_.names.name_at(dialled.address).value_or("");
  auto route = route_to({.name = name, .port = dialled.port}, dialled.address);
  if (!route) return CallResponse::refuse(route.error().code);
  if (route->stays_inside && name.empty()) return CallResponse::proceed();
  const int copy = socket->copy.get();
  const Status started =
      route->server ? connect_for_program(copy, *route->server) : dial(*std::move(route), kWaitForDial, [&] {
        return Rendezvous::hold(network_.inside, std::move(socket->origin), copy, dialled);
      });
  if (!started) return CallResponse::refuse(started.error().code != 0 ? started.error().code : ENETUNREACH);
  return answer_for_started(copy);
}

CallResponse CommandAccess::bind(const sandbox::Notification& call, const sandbox::Tracee& tracee) {
  const size_t length = std::min<size_t>(static_cast<uint32_t>(call.arguments[2]), sizeof(sockaddr_in6));
  const auto asked = Endpoint::from_sockaddr(tracee.read_bytes(call.arguments[1], length).value_or(""));
  if (asked) chosen_ports_.insert(asked->port);
  if (!asked || asked->address.is_loopback() || asked->address == kSandbox4 || asked->address == kSandbox6 ||
      network_.names.name_at(asked->address) || !borrow_tcp_socket(tracee, call.arguments[0]))
    return CallResponse::proceed();
  const auto outside = open_outside(asked->address.family(), SOCK_STREAM);
  const Status bound = outside ? bind_to(outside->get(), {asked->address, 0}) : Status{};
  return !bound && bound.error().code == EADDRNOTAVAIL ? CallResponse::refuse(EADDRNOTAVAIL)
                                                       : CallResponse::proceed();
}

Result<UniqueFd> CommandAccess::connect_on_behalf(const Endpoint& asked, int family) {
  const Address dialled = asked.address.as_destination();
  Target target{.name = network_.names.name_at(dialled).value_or(""), .port = asked.port};
  TRY_ASSIGN(Route route, route_to(std::move(target), dialled));
  if (route.stays_inside && !route.server) return Error{.code = ECONNREFUSED};
  UniqueFd socket;
  if (route.server) {
    TRY_ASSIGN(socket, open_outside(route.server->address.is_v4() ? family : AF_INET6, SOCK_STREAM));
    TRY(start_connecting(socket.get(), *route.server));
    TRY(await_socket(socket.get(), POLLOUT, Clock::now() + kWaitForLookup));
    return socket;
  }
  // Once we have answered, a failure can only look like a reset, so it is worth waiting longer.
  TRY(dial(std::move(route), kWaitForLookup, [&] { return Rendezvous::join(family, socket); }));
  return socket;
}

Result<CommandAccess::Route> CommandAccess::route_to(Target target, const Address& dialled) {
  const Addresses known =
      target.name.empty() ? Addresses{dialled} : network_.lookup.known_addresses(target.name);
  if (!known.empty()) target.address = known.front();
  if (target.address && target.address->is_loopback()) {
    if (const auto server = network_.publisher.server_on(target.port))
      return Route{.stays_inside = true, .server = server};
    if (target.name.empty() && policy_.objection_to(target)) {
      missed_ports_.insert(target.port);
      return Route{.stays_inside = true};
    }
  }
  if (known.empty()) {
    if (auto objection = policy_.objection_to(target)) return refuse(target, *std::move(objection));
    return Route{.target = std::move(target)};
  }
  TRY_ASSIGN(Addresses addresses, admitted(target, known));
  return Route{.target = std::move(target), .addresses = std::move(addresses)};
}

Status CommandAccess::dial(Route route, std::chrono::milliseconds patience, const Hold& hold) {
  const auto attempt =
      std::make_shared<Attempt>(shared_from_this(), std::move(route.target), std::move(route.addresses));
  const std::future<void> looked_up = attempt->looked_up.get_future();
  std::future<int> dialled = attempt->dialled.get_future();
  try {
    std::thread{[attempt] { attempt->run(); }}.detach();
  } catch (const std::system_error&) {
    return Error{.code = EAGAIN};
  }
  looked_up.wait_for(kWaitForLookup);
  const int error = dialled.wait_for(patience) == std::future_status::ready ? dialled.get() : 0;
  auto rendezvous = error == 0 ? hold() : Error{.code = error};
  if (!rendezvous) {
    attempt->held.set_value(std::nullopt);
    return rendezvous.error();
  }
  attempt->held.set_value(*std::move(rendezvous));
  return {};
}

CommandAccess::Listening CommandAccess::listen(const sandbox::Notification& call,
                                               const sandbox::Tracee& tracee, Publish publish) {
  const auto socket = borrow_tcp_socket(tracee, call.arguments[0]);
  if (!socket) return {};
  // We make the call, since it may be what picks the port.
  if (::listen(socket->copy.get(), static_cast<int>(call.arguments[1])) != 0)
    return {CallResponse::refuse(errno)};
  Traffic traffic{"localhost", local_endpoint(socket->copy.get()).port, Outcome::published};
  missed_ports_.erase(traffic.port);
  Status shown = network_.publisher.add_server(socket->copy.get());
  if (publish == Publish::no) return {CallResponse::done()};
  if (shown) shown = network_.publisher.publish(traffic.port, [&] { return traffic_log_.count(traffic); });
  if (shown) return {CallResponse::done()};
  traffic.outcome = Outcome::unpublished;
  traffic.detail =
      shown.error().code == EADDRINUSE ? "another program there has that port" : shown.error().cause;
  traffic_log_.count(traffic);
  // A server that took any port is a test's own, and nobody outside looks for it.
  if (!chosen_ports_.contains(traffic.port)) return {CallResponse::done()};
  return {CallResponse::done(), std::move(traffic)};
}

void CommandAccess::count_missed_servers() {
  for (const uint16_t port : served_outside(std::exchange(missed_ports_, {}))) {
    const Target target{.address = kLoopback4, .port = port};
    // A program that misses one of localhost's addresses tries the other.
    const auto objection = policy_.objection_to(target);
    if (objection && policy_.objection_to({.address = kLoopback6, .port = port}) &&
        !network_.publisher.server_on(port))
      (void)refuse(target, *objection);
  }
}

std::vector<Traffic> CommandAccess::take_news() {
  count_missed_servers();
  // So that the relay has carried what the command wrote last.
  if (network_.loop.has_started()) network_.loop.call([] {});
  return traffic_log_.take_news();
}

}  // namespace gatesh::egress
