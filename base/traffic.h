// What became of one command's connections to one place. The sandbox counts it and the audit log keeps it.
#pragma once

#include <cstdint>
#include <string>

namespace gatesh {

struct Traffic {
  enum class Outcome {
    reached,
    failed,  // allowed, but it did not answer
    unlisted,
    denied,
    private_address,
    wrong_name,  // the TLS handshake named another host
    published,   // a server inside, on the machine's loopback
    unpublished,
  };

  std::string host;   // a name, an address, or `unix:PATH`
  uint16_t port = 0;  // 0 for a Unix socket
  Outcome outcome = Outcome::reached;
  std::string detail;  // the cause, the rule or the other name
  uint64_t connections = 0;
  uint64_t sent = 0;  // bytes out of the sandbox
  uint64_t received = 0;

  // As `network.allow` spells it.
  [[nodiscard]] std::string destination() const {
    if (port == 0) return host;
    return (host.find(':') == std::string::npos ? host : '[' + host + ']') + ':' + std::to_string(port);
  }

  bool operator==(const Traffic&) const = default;
  void serialize(auto& archive) { archive(host, port, outcome, detail, connections, sent, received); }
};

}  // namespace gatesh
