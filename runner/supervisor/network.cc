#include "runner/supervisor/network.h"

#include <sys/un.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "base/word_list.h"
#include "sandbox/egress/access.h"
#include "sandbox/egress/resolver.h"
#include "sandbox/egress/socket_broker.h"
#include "sandbox/guard/host_sockets.h"

namespace gatesh {
namespace {

constexpr std::string_view kUnixPrefix = "unix:";
constexpr size_t kMostNetworkNotes = 5;

// What browsers and build tools try unasked, and do without.
constexpr WordList kBackgroundHosts{
    "accounts.google.com www.google.com clients*.google.com *.clients.google.com mtalk.google.com *.gvt1.com "
    "update.googleapis.com content-autofill.googleapis.com safebrowsing*.googleapis.com *-pa.googleapis.com "
    "*.services.mozilla.com detectportal.firefox.com telemetry.* *.telemetry.*"};

Strings socket_paths(const Strings& entries) {
  Strings paths;
  for (const std::string& entry : entries)
    if (entry.starts_with(kUnixPrefix)) paths.push_back(entry.substr(kUnixPrefix.size()));
  return paths;
}

bool names_socket(const Strings& paths, const std::string& path) {
  return std::ranges::any_of(
      paths, [real = real_path(path)](const std::string& one) { return real_path(one) == real; });
}

Strings open_host_sockets(const Context& context) {
  if (context.sandbox.egress == Egress::none) return {};
  Strings paths = socket_paths(context.config.network.allow);
  const Strings denied = socket_paths(context.config.network.deny);
  std::erase_if(paths, [&denied](const std::string& path) {
    return names_socket(denied, path) || is_engine_socket(path);
  });
  return paths;
}

}  // namespace

void add_network_to(sandbox::Confinement& confinement, const Context& context) {
  for (sandbox::StandInFile& file : egress::resolver_files(confinement.walls.read))
    confinement.stand_ins.push_back(std::move(file));
  confinement.host_sockets = open_host_sockets(context);
}

egress::CommandAccess& CommandNetwork::access() {
  if (access_) return *access_;
  const Context& context = request_.context;
  access_ = std::make_shared<egress::CommandAccess>(
      *supervisor_.network, context.sandbox.egress == Egress::none ? Strings{} : context.config.network.allow,
      context.config.network.deny, egress::ProxySettings::from(context.person().all_variables()));
  if (context.sandbox.egress != Egress::none) access_->policy().grant(request_.ruling.grant().hosts);
  return *access_;
}

void CommandNetwork::grant(const std::vector<HostGrant>& hosts) {
  if (!hosts.empty()) access().policy().grant(request_.context.sandbox.narrowed({.hosts = hosts}).hosts);
}

sandbox::CallResponse CommandNetwork::connect(const sandbox::Notification& call,
                                              const sandbox::Tracee& tracee) {
  const size_t length = std::min<size_t>(static_cast<uint32_t>(call.arguments[2]), sizeof(sockaddr_un));
  const auto bytes = tracee.read_bytes(call.arguments[1], length);
  if (!bytes) return sandbox::CallResponse::refuse(bytes.error().code);
  if (const auto endpoint = egress::Endpoint::from_sockaddr(*bytes)) {
    sandbox::CallResponse answer = access().connect(call, tracee, *endpoint);
    if (request_.is_live && answer.error == EACCES) tell_news(tracee);
    return answer;
  }
  const std::string path = sandbox::socket_path_in(*bytes);
  return path.empty() ? sandbox::CallResponse::proceed() : connect_to_path(path, tracee);
}

sandbox::CallResponse CommandNetwork::connect_to_path(const std::string& path,
                                                      const sandbox::Tracee& tracee) {
  const auto target = tracee.resolve(AT_FDCWD, path, sandbox::LastLink::follow);
  if (!target || target->path.empty()) return sandbox::CallResponse::refuse(EACCES);
  const auto kind = sandbox::kind_of_socket(target->path, tracee, *supervisor_.sandbox);
  if (kind == sandbox::SocketKind::not_the_hosts ||
      (kind == sandbox::SocketKind::out_of_view && sandbox::is_optional_service(target->path)))
    return sandbox::CallResponse::proceed();

  const bool is_open = names_socket(open_host_sockets(request_.context), target->path);
  const bool is_denied = names_socket(socket_paths(request_.context.config.network.deny), target->path);
  const std::string name = concat(kUnixPrefix, target->path);
  access().count({.host = name,
                  .outcome = is_open     ? Traffic::Outcome::reached
                             : is_denied ? Traffic::Outcome::denied
                                         : Traffic::Outcome::unlisted,
                  .detail = is_denied ? name : "",
                  .connections = 1});
  return is_open || kind == sandbox::SocketKind::out_of_view ? sandbox::CallResponse::proceed()
                                                             : sandbox::CallResponse::refuse(EACCES);
}

sandbox::CallResponse CommandNetwork::broker(const sandbox::Notification& call, const sandbox::Tracee& tracee,
                                             const sandbox::View& view) {
  if (!broker_) broker_ = std::make_shared<egress::SocketBroker>(*supervisor_.network, access(), view);
  sandbox::CallResponse answer = broker_->answer(call, tracee);
  if (request_.is_live && answer.error == EACCES) tell_news(tracee);
  return answer;
}

sandbox::CallResponse CommandNetwork::listen(const sandbox::Notification& call,
                                             const sandbox::Tracee& tracee) {
  using Publish = egress::CommandAccess::Publish;
  auto [answer, unpublished] = access().listen(
      call, tracee, request_.context.sandbox.egress == Egress::none ? Publish::no : Publish::yes);
  if (unpublished)
    hooks_.tell(concat("the server on port ", unpublished->port,
                       " can be reached only from inside the sandbox, not at ", unpublished->destination(),
                       " outside: ", unpublished->detail, '.'),
                tracee);
  return std::move(answer);
}

std::string CommandNetwork::remedy_for(const Traffic& traffic) const {
  if (request_.context.sandbox.egress == Egress::none)
    return "This profile has no network; the person can choose another.";
  // The person can see where these lead. Any other name might resolve to something of theirs, and asks again.
  const bool is_persons_own = traffic.outcome != Traffic::Outcome::unlisted || traffic.host == "localhost" ||
                              egress::Address::parse(traffic.host) ||
                              !supervisor_.network->lookup.known_addresses(traffic.host).empty();
  const bool is_one_host =
      traffic.port != 0 && egress::HostAndPort::parse(traffic.host) && !has(traffic.host, '*');
  return concat("The person can add \"", traffic.destination(),
                "\" to `network.allow` in gatesh's config.yaml; every command can then reach it.",
                is_one_host ? hooks_.offer_approval({traffic.host, traffic.port, is_persons_own}) : "");
}

// Empty for what needs no explaining.
std::string CommandNetwork::explain(const Traffic& traffic) const {
  const std::string refused = "the sandbox refused a connection to " + traffic.destination();
  switch (traffic.outcome) {
    case Traffic::Outcome::unlisted:
      if (traffic.host != "localhost" && traffic.port != 0) return concat(refused, ". ", remedy_for(traffic));
      return concat(traffic.destination(), " is a server outside the sandbox, and out of its reach. ",
                    remedy_for(traffic));
    case Traffic::Outcome::denied: return concat(refused, ": `network.deny` has \"", traffic.detail, "\".");
    case Traffic::Outcome::private_address:
      return concat(refused, ", since ", traffic.detail, " is a local or private address. ",
                    remedy_for(traffic));
    case Traffic::Outcome::wrong_name:
      return concat(refused, ", since its TLS handshake ",
                    traffic.detail.empty() ? "could not be read."
                                           : concat("named another host, ", traffic.detail, '.'));
    case Traffic::Outcome::failed:
      // A closed port speaks for itself.
      if (traffic.detail.starts_with("connect:")) return {};
      return concat(traffic.destination(), " is allowed, but ", traffic.detail, '.');
    case Traffic::Outcome::reached:
    case Traffic::Outcome::published:
    case Traffic::Outcome::unpublished: return {};
  }
  return {};
}

std::vector<Traffic> CommandNetwork::take_news() {
  std::vector<Traffic> news = access_ ? access_->take_news() : std::vector<Traffic>{};
  // A name can be made to carry a secret.
  const Strings secrets = news.empty() ? Strings{} : request_.context.secrets.values;
  for (Traffic& traffic : news)
    for (std::string* text : {&traffic.host, &traffic.detail}) *text = mask_secrets(*text, secrets);
  return news;
}

// A live shell's end may be hours away.
void CommandNetwork::tell_news(const sandbox::Tracee& tracee) {
  for (Traffic& traffic : take_news()) {
    if (const std::string note = traffic.port == 0 ? "" : explain(traffic); !note.empty())
      hooks_.tell(printable(note), tracee);
    if (told_.size() < egress::TrafficLog::kMostEntries) told_.push_back(std::move(traffic));
  }
}

std::vector<Traffic> CommandNetwork::conclude(Progress& progress) {
  std::vector<Traffic> news = take_news();
  size_t notes = 0;
  for (const Traffic& traffic : news) {
    // Hosts are told of even after success, which in `npm install | tail` is only the last program's. Sockets
    // are not: many programs try a desktop's services and do without.
    const bool is_unasked = kBackgroundHosts.matches(traffic.host) && !contains(request_.text, traffic.host);
    if (progress.wait_status == 0 && (traffic.port == 0 || is_unasked)) continue;
    if (notes >= kMostNetworkNotes) {
      progress.notes.emplace_back("`gatesh log --json -n 1` lists all of this command's connections.");
      break;
    }
    if (const std::string note = explain(traffic); !note.empty()) {
      progress.notes.push_back(printable(note));
      ++notes;
    }
  }
  std::ranges::move(std::exchange(told_, {}), std::back_inserter(news));
  return news;
}

void CommandNetwork::conclude_background_jobs() {
  std::vector<Traffic> news = take_news();
  if (news.empty()) return;
  AuditRecord sequel = request_.record;
  sequel.network = std::move(news);
  sequel.is_sequel = true;
  sequel.exit_status = sequel.signal = std::nullopt;
  sequel.duration.reset();
  (void)supervisor_.audit->append(sequel);
}

}  // namespace gatesh
