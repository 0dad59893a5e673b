// Knows the TCP servers inside the sandbox, and shows each on the same port of the machine's loopback for
// as long as it listens. Safe to use from any thread but the loop's.
#pragma once

#include <set>

#include "sandbox/egress/relay.h"

namespace gatesh::egress {

class Publisher {
 public:
  Publisher(Loop& loop, Relay& relay, const SocketSource& inside)
      : loop_{loop}, relay_{relay}, inside_{inside} {}

  // Remembers a listening socket, borrowed from a program, until it closes.
  Status add_server(int socket);

  // `counters` is called if the port is now published, and was not before.
  Status publish(uint16_t port, const std::function<std::shared_ptr<Counters>()>& counters);

  // Where a server inside answers on this port, if one does.
  [[nodiscard]] std::optional<Endpoint> server_on(uint16_t port);

 private:
  struct Port {
    std::map<int, Address> servers;  // by their watch on `closings_`
    std::vector<UniqueFd> outside;
  };

  Status remember(int socket);
  Status listen_outside(uint16_t port, const std::function<std::shared_ptr<Counters>()>& counters);
  void forget_closed_servers();
  std::optional<Endpoint> find_server(uint16_t port);
  void bring_in(UniqueFd visitor, uint16_t port, const std::shared_ptr<Counters>& counters);

  Loop& loop_;
  Relay& relay_;
  const SocketSource& inside_;
  std::atomic<bool> has_had_servers_ = false;
  // The rest belongs to the loop's thread.
  UniqueFd closings_;
  std::map<uint16_t, Port> ports_;
  std::map<int, uint16_t> port_of_watch_;
};

// Which of these ports a server outside the sandbox answers on the loopback. Connects to none of them.
[[nodiscard]] std::set<uint16_t> served_outside(const std::set<uint16_t>& ports);

}  // namespace gatesh::egress
