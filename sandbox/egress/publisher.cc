#include "sandbox/egress/publisher.h"

#include <sys/inotify.h>

#include <cstring>

#include "base/files.h"

namespace gatesh::egress {

Status Publisher::add_server(int socket) {
  has_had_servers_ = true;
  Status status;
  loop_.call([&] { status = remember(socket); });
  return status;
}

Status Publisher::publish(uint16_t port, const std::function<std::shared_ptr<Counters>()>& counters) {
  Status status;
  loop_.call([&] { status = listen_outside(port, counters); });
  return status;
}

std::optional<Endpoint> Publisher::server_on(uint16_t port) {
  std::optional<Endpoint> server;
  if (has_had_servers_) loop_.call([&] { server = find_server(port); });
  return server;
}

// inotify tells when a socket's last descriptor closes, without keeping the socket open.
Status Publisher::remember(int socket) {
  if (!closings_) {
    closings_ = UniqueFd{::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
    TRY(checked(closings_.get(), "inotify"));
    loop_.watch(closings_.get(), [this] { forget_closed_servers(); });
  }
  forget_closed_servers();
  const int watch =
      ::inotify_add_watch(closings_.get(), descriptor_path(socket).c_str(), IN_CLOSE | IN_ONESHOT);
  TRY(checked(watch, "inotify"));
  const auto [address, port] = local_endpoint(socket);
  ports_[port].servers[watch] = address.as_destination();
  port_of_watch_[watch] = port;
  return {};
}

void Publisher::forget_closed_servers() {
  for (inotify_event event{}; ::read(closings_.get(), &event, sizeof event) > 0;) {
    const auto watch = port_of_watch_.extract(event.wd);
    if (!watch) continue;
    Port& port = ports_[watch.mapped()];
    port.servers.erase(event.wd);
    if (!port.servers.empty()) continue;
    for (const UniqueFd& listener : port.outside) loop_.forget(listener.get());
    ports_.erase(watch.mapped());
  }
}

std::optional<Endpoint> Publisher::find_server(uint16_t port) {
  forget_closed_servers();
  const auto found = ports_.find(port);
  if (found == ports_.end()) return std::nullopt;
  return Endpoint{found->second.servers.begin()->second, port};
}

Status Publisher::listen_outside(uint16_t port, const std::function<std::shared_ptr<Counters>()>& counters) {
  const auto found = ports_.find(port);
  if (found == ports_.end() || !found->second.outside.empty()) return {};
  // Both or neither: `localhost` must not mean one server to the browser and another to curl.
  std::vector<UniqueFd> listeners;
  TRY_ASSIGN(listeners.emplace_back(), listen_at(open_outside, {kLoopback4, port}));
  if (auto v6 = listen_at(open_outside, {kLoopback6, port}))
    listeners.push_back(*std::move(v6));
  else if (v6.error().code == EADDRINUSE)
    return v6.error();
  for (const UniqueFd& listener : listeners)
    loop_.accept_from(listener.get(), [this, port, counted = counters()](UniqueFd visitor) {
      bring_in(std::move(visitor), port, counted);
    });
  found->second.outside = std::move(listeners);
  return {};
}

void Publisher::bring_in(UniqueFd visitor, uint16_t port, const std::shared_ptr<Counters>& counters) {
  const auto server = find_server(port);
  auto socket = server ? start_connection(inside_, *server) : Error{};
  if (!socket) return abort_on_close(visitor.get());
  ++counters->connections;
  relay_.carry({*std::move(socket), std::move(visitor), counters});
}

std::set<uint16_t> served_outside(const std::set<uint16_t>& ports) {
  std::set<uint16_t> served;
  for (const char* table : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    const std::string text = ports.empty() ? "" : read_file(table).value_or("");
    for (const std::string_view line : split(text, '\n')) {
      // "0: 0100007F:1F90 00000000:0000 0A", with the address in words of the machine's byte order.
      const auto fields = split(line, ' ');
      if (fields.size() < 4 || fields[3] != "0A") continue;
      const std::string local{fields[1]};
      const size_t words = local.find(':') / 8;
      Address address = Address::v4(0, 0, 0, 0);
      for (size_t i = 0; i < words; ++i) {
        const auto word = static_cast<uint32_t>(std::stoul(local.substr(i * 8, 8), nullptr, 16));
        std::memcpy(&address.bytes.at(address.bytes.size() - (words - i) * 4), &word, sizeof word);
      }
      const auto port = static_cast<uint16_t>(std::stoul(local.substr(words * 8 + 1), nullptr, 16));
      if (address.is_loopback() && ports.contains(port)) served.insert(port);
    }
  }
  return served;
}

}  // namespace gatesh::egress
