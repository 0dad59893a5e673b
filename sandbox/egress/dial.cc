#include "sandbox/egress/dial.h"

#include <poll.h>

namespace gatesh::egress {
namespace {

constexpr std::chrono::seconds kLongestDial{60};
constexpr std::chrono::milliseconds kHeadStart{250};  // RFC 8305

// Alternates the families, since one of them is often broken as a whole.
Addresses in_dialling_order(Addresses addresses) {
  for (auto next = addresses.begin(); next != addresses.end(); ++next) {
    const auto differs = [&next](const Address& other) { return other.is_v4() != next->is_v4(); };
    if (const auto other = std::find_if(next, addresses.end(), differs); other != addresses.end())
      std::rotate(next + 1, other, other + 1);
  }
  return addresses;
}

}  // namespace

Result<UniqueFd> dial_directly(const Addresses& addresses, uint16_t port) {
  const Clock::time_point deadline = Clock::now() + kLongestDial;
  const Addresses order = in_dialling_order(addresses);
  std::vector<UniqueFd> attempts;
  Error failure = system_error("connect", ETIMEDOUT);
  const auto note = [&failure](const Error& error) {
    if (failure.code != ECONNREFUSED) failure = error;  // a refusal says more than a missing route
  };
  for (size_t next = 0; (next < order.size() || !attempts.empty()) && Clock::now() < deadline;) {
    if (next < order.size()) {
      auto attempt = start_connection(open_outside, {order[next++], port});
      if (!attempt) {
        note(attempt.error());
        continue;
      }
      attempts.push_back(*std::move(attempt));
    }
    std::vector<pollfd> watched;
    watched.reserve(attempts.size());
    for (const UniqueFd& attempt : attempts) watched.push_back({attempt.get(), POLLOUT});
    ::poll(watched.data(), watched.size(),
           milliseconds_until(next < order.size() ? Clock::now() + kHeadStart : deadline));
    for (size_t i = 0; i < watched.size(); ++i) {
      if (watched[i].revents == 0) continue;
      const Status made = await_socket(watched[i].fd, POLLOUT, deadline);
      if (made) return std::move(attempts[i]);
      note(made.error());
      attempts[i].reset();
    }
    std::erase_if(attempts, [](const UniqueFd& attempt) { return !attempt; });
  }
  return failure;
}

Result<UniqueFd> dial_through(std::string_view proxy_url, const Target& target, Lookup& lookup) {
  TRY_ASSIGN(const Proxy proxy, Proxy::parse(proxy_url));
  TRY_ASSIGN(const Addresses addresses, lookup.find(proxy.host));
  auto socket = dial_directly(addresses, proxy.port);
  if (!socket) return system_error("the upstream proxy cannot be reached", socket.error().code);
  TRY(proxy.open_tunnel(socket->get(), target, Clock::now() + kLongestDial));
  return socket;
}

}  // namespace gatesh::egress
