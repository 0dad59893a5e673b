#include "runner/supervisor/granting.h"

#include <sys/socket.h>
#include <sys/un.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/url.h"
#include "base/word_list.h"
#include "runner/authority/grants/registries.h"
#include "runner/records/approvals/block.h"
#include "runner/records/approvals/saved_choices.h"
#include "runner/supervisor/home.h"
#include "runner/supervisor/registry_search.h"
#include "sandbox/egress/access.h"
#include "sandbox/guard/host_sockets.h"

namespace gatesh {
namespace {

using sandbox::CallResponse;

// A program that tries many hosts must not have the registry asked about each.
constexpr size_t kMostSearches = 4;

bool may_reach(egress::CommandAccess& access, const std::string& host, uint16_t port) {
  const auto address = egress::Address::parse(host);
  const auto objection = access.policy().objection_to({address ? "" : host, address, port});
  if (objection) access.count({host, port, objection->outcome, objection->detail, 1});
  return !objection;
}

// A database inside the sandbox is the project's own. For any other program that holds a secret, a server
// there could only be a stand-in for the real one, or a proxy that some command has configured.
bool would_tell_server(const SignIn& held) {
  return (!held.files.empty() || !held.variables.empty()) &&
         !WordList{"psql pg* *db dropuser my* maria* redis* valkey* sqlcmd influx"}.matches(held.program);
}

}  // namespace

sign_in::Holders& Granting::holders() {
  if (holders_) return *holders_;
  const std::shared_ptr<egress::CommandAccess> access = network_.access().shared_from_this();
  holders_ = std::make_shared<sign_in::Holders>(
      request_.context, view_,
      sign_in::Holders::NetworkHooks{
          [access](const std::string& host, uint16_t port) { return may_reach(*access, host, port); },
          [access](Traffic traffic) { access->count(std::move(traffic)); }});
  return *holders_;
}

void Granting::open(const Grant& grant, const sandbox::Tracee& tracee) {
  if (holders_ && !holders_->can_earn_hosts(tracee)) return;
  network_.grant(grant.hosts);
  for (const SignIn& sign_in : grant.sign_ins) remotes_.vouch_for(sign_in);
  for (const std::string& kind : grant.registries) {
    if (has(registries_, kind)) continue;
    registries_.push_back(kind);
    if (const Status copied = copy_package_settings(kind, request_.context.person()); !copied)
      notes_.push_back(copied.error().text());
    network_.grant(approvals::remembered_hosts(request_.context.places.state));
  }
}

CallResponse Granting::before_exec(const Grant& grant, const Strings& words, const Environment& detour,
                                   const sandbox::Tracee& tracee) {
  if (!grant.empty()) open(grant, tracee);
  if (!holders_ && grant.sign_ins.empty() && !grant.installs && detour.entries.empty())
    return CallResponse::proceed();
  const Status ready = holders().before_exec(tracee, grant, words, detour);
  return ready ? CallResponse::proceed() : CallResponse::refuse(ready.error().code);
}

CallResponse Granting::after_guard(CallResponse answer, const sandbox::FileCall& call) {
  return !answer.proceeds || remotes_.note(call) ? std::move(answer) : CallResponse::refuse(EIO);
}

std::optional<CallResponse> Granting::before_connect(const sandbox::Notification& call,
                                                     const sandbox::Tracee& tracee) {
  const bool has_engine = request_.context.sandbox.has_engine;
  if (!holders_ && registries_.empty() && !has_engine) return std::nullopt;
  const std::string address =
      tracee
          .read_bytes(call.arguments[1],
                      std::min<size_t>(static_cast<uint32_t>(call.arguments[2]), sizeof(sockaddr_un)))
          .value_or("");
  const auto endpoint = egress::Endpoint::from_sockaddr(address);
  if (!endpoint)
    return has_engine ? connect_to_engine(sandbox::socket_path_in(address), call, tracee) : std::nullopt;

  egress::Network& network = *supervisor_.network;
  if (const auto name = network.names.name_at(endpoint->address)) {
    if (!registries_.empty() && endpoint->port != 0) look_for_registry(*name, endpoint->port);
  } else if (holders_ && network.publisher.server_on(endpoint->port)) {
    const auto held = holders_->held_by(tracee);
    if (!held || !would_tell_server(*held)) return std::nullopt;
    holders_->explain(concat('`', held->program,
                             "` holds the person's credentials, so it cannot connect to the server on port ",
                             endpoint->port, " inside the sandbox."));
    return CallResponse::refuse(EACCES);
  }
  return std::nullopt;
}

// The socket is in no view. We connect the program's own descriptor, from outside.
std::optional<CallResponse> Granting::connect_to_engine(const std::string& path,
                                                        const sandbox::Notification& call,
                                                        const sandbox::Tracee& tracee) {
  const auto names_it = [&path](const std::string& entry) {
    return entry.starts_with("unix:") && real_path(entry.substr(5)) == real_path(path);
  };
  const NetworkSettings& settings = request_.context.config.network;
  const auto listed =
      path.starts_with('/') ? std::ranges::find_if(settings.allow, names_it) : settings.allow.end();
  if (listed == settings.allow.end() || !is_engine_socket(*listed) ||
      std::ranges::any_of(settings.deny, names_it) || request_.context.sandbox.egress == Egress::none)
    return std::nullopt;
  if (const auto held = holders().held_by(tracee); !held || !held->uses_engine) {
    holders().explain(concat(path, " is as strong as root, so only `docker` commands can use it."));
    return CallResponse::refuse(EACCES);
  }
  const auto socket = tracee.borrow(static_cast<int>(call.arguments[0]));
  sockaddr_un address{.sun_family = AF_UNIX};
  listed->copy(address.sun_path, sizeof address.sun_path - 1, 5);
  if (!socket) return CallResponse::refuse(EBADF);
  if (::connect(socket->get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0)
    return CallResponse::refuse(errno);
  network_.access().count({.host = *listed, .connections = 1});
  return CallResponse::done();
}

void Granting::look_for_registry(const std::string& host, uint16_t port) {
  const auto is_unlisted = [&] {
    const auto objection = network_.access().policy().objection_to({.name = host, .port = port});
    return objection && objection->outcome == Traffic::Outcome::unlisted;
  };
  if (hosts_looked_for_.size() >= kMostSearches || !is_unlisted() || !hosts_looked_for_.insert(host).second)
    return;
  const Person person = request_.context.person();
  for (const std::string& kind : registries_) {
    const Strings packages = asker_.ask(query::SamplePackages{kind, request_.record.command}).value_or({});
    for (const std::string& url :
         search_registry({kind, host, packages, person.walls, person.environment, person.withheld})) {
      const Url address = parse_address(url);
      network_.grant({{address.host, address.port, true}});
    }
    if (!is_unlisted()) return;
  }
  // With no registry known, this host may well be it.
  const std::string& kind = registries_.front();
  const Strings declared = declared_registries(kind, person);
  if (!declared.empty() || !grants::remembered_registries(kind, declared, person.walls).empty()) return;
  const std::string reason =
      concat("the person's settings name no ", kind, " registry, and the command tried ", host, '.');
  const std::string offer =
      asker_.offer({Category::registry, reason, {.grant = {.hosts = {{host, port, true}}}}});
  if (!offer.empty())
    notes_.push_back(
        printable(concat(reason, " An approval holds for all of their workspaces. ", trim(offer))));
}

Strings Granting::conclude(bool has_failed) {
  remotes_.look_again();
  Strings notes = std::exchange(notes_, {});
  if (holders_) std::ranges::move(holders_->conclude(), std::back_inserter(notes));
  return has_failed ? notes : Strings{};
}

}  // namespace gatesh
