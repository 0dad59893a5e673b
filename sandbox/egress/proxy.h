// The person's own upstream proxy, as their variables name it: HTTP with CONNECT, or SOCKS 5.
#pragma once

#include "base/environment.h"
#include "sandbox/egress/policy.h"
#include "sandbox/egress/sockets.h"

namespace gatesh::egress {

struct Proxy {
  enum class Kind { http, socks };

  Kind kind = Kind::http;
  std::string host;
  uint16_t port = 0;
  std::string user;
  std::string password;

  // Errors never quote the URL, which may hold a password.
  static Result<Proxy> parse(std::string_view url);

  // Turns a connection to the proxy into one to the target. Reads nothing that the target sends.
  Status open_tunnel(int socket, const Target& target, Clock::time_point deadline) const;
};

struct ProxySettings {
  std::string http;
  std::string https;
  std::string all;
  std::string exceptions;

  [[nodiscard]] static ProxySettings from(const Environment& environment);

  // Empty if the target is reached directly.
  [[nodiscard]] std::string_view url_for(const Target& target) const;
};

}  // namespace gatesh::egress
