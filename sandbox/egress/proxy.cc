#include "sandbox/egress/proxy.h"

#include <poll.h>
#include <sys/socket.h>

#include <boost/beast/core/detail/base64.hpp>
#include <charconv>

#include "base/byte_reader.h"
#include "base/files.h"
#include "base/url.h"

namespace gatesh::egress {
namespace {

constexpr uint16_t kUsualProxyPort = 1080;  // as curl has it
constexpr size_t kLongestProxyReply = 16 << 10;

Error proxy_error(std::string_view what) {
  return {.cause = concat("the upstream proxy ", what), .code = ECONNREFUSED};
}

std::string in_base64(std::string_view bytes) {
  namespace base64 = boost::beast::detail::base64;
  std::string text(base64::encoded_size(bytes.size()), '\0');
  base64::encode(text.data(), bytes.data(), bytes.size());
  return text;
}

// One entry of NO_PROXY: `*`, a domain with or without a leading dot, an address or a range.
bool exempts(std::string_view entry, const Target& target) {
  auto place = HostAndPort::parse(entry);
  if (!place || (place->port != 0 && place->port != target.port)) return false;
  if (const auto range = Range::parse(place->host)) return target.address && range->holds(*target.address);
  if (place->host == "*") return true;
  place->host.remove_prefix(std::min(place->host.find_first_not_of("*."), place->host.size()));
  const auto domain = clean_host_name(place->host);
  return domain && (target.name == *domain || target.name.ends_with('.' + *domain));
}

class ProxyTalk {
 public:
  ProxyTalk(const Proxy& proxy, int socket, Clock::time_point deadline)
      : proxy_{proxy}, socket_{socket}, deadline_{deadline} {}

  Status ask_http(const std::string& host, uint16_t port) const {
    const std::string authority = Traffic{host, port}.destination();
    std::string request = concat("CONNECT ", authority, " HTTP/1.1\r\nHost: ", authority, "\r\n");
    if (!proxy_.user.empty())
      request +=
          concat("Proxy-Authorization: Basic ", in_base64(concat(proxy_.user, ':', proxy_.password)), "\r\n");
    TRY_ASSIGN(std::string reply, exchange(request + "\r\n", 1));
    while (!reply.ends_with("\n\r\n") && !reply.ends_with("\n\n")) {
      if (reply.size() > kLongestProxyReply) return proxy_error("does not speak HTTP");
      TRY_ASSIGN(const std::string next, exchange("", 1));
      reply += next;
    }
    const auto words = split(std::string_view{reply}.substr(0, reply.find_first_of("\r\n")), ' ');
    if (words.size() < 2 || !words[0].starts_with("HTTP/")) return proxy_error("does not speak HTTP");
    if (!words[1].starts_with('2')) return proxy_error(concat("answered ", words[1].substr(0, 3)));
    return {};
  }

  // RFC 1928 and 1929.
  Status ask_socks(const std::string& host, uint16_t port) const {
    using namespace std::string_literals;
    constexpr char kWithPassword = 2;
    constexpr char kIpv4 = 1;
    constexpr char kName = 3;
    const auto counted = [](const std::string& text) { return static_cast<char>(text.size()) + text; };

    TRY_ASSIGN(std::string reply, exchange(proxy_.user.empty() ? "\5\1\0"s : "\5\2\0\2"s, 2));
    if (reply[1] == kWithPassword) {
      TRY_ASSIGN(reply, exchange('\1' + counted(proxy_.user) + counted(proxy_.password), 2));
    }
    if (reply[1] != 0) return proxy_error("did not accept the credentials");
    TRY_ASSIGN(reply, exchange("\5\1\0"s + kName + counted(host) + two_bytes(port), 5));
    if (reply[1] != 0)
      return proxy_error(concat("answered with SOCKS error ", static_cast<uint8_t>(reply[1])));
    const size_t rest_of_address = reply[3] == kName   ? static_cast<uint8_t>(reply[4])
                                   : reply[3] == kIpv4 ? 3
                                                       : 15;
    TRY(exchange("", rest_of_address + 2));
    return {};
  }

 private:
  Result<std::string> exchange(std::string_view request, size_t reply_size) const {
    if (!write_all(socket_, request)) return proxy_error("hung up");
    std::string reply(reply_size, '\0');
    for (size_t filled = 0; filled < reply_size;) {
      if (!await_socket(socket_, POLLIN, deadline_)) return proxy_error("did not answer");
      const ssize_t count = ::recv(socket_, &reply[filled], reply_size - filled, 0);
      if (count <= 0) return proxy_error("hung up");
      filled += count;
    }
    return reply;
  }

  const Proxy& proxy_;
  int socket_;
  Clock::time_point deadline_;
};

}  // namespace

Result<Proxy> Proxy::parse(std::string_view url) {
  Proxy proxy;
  const UrlParts parts = split_url(url);
  if (const std::string scheme = to_lower(parts.scheme); !scheme.empty()) {
    if (!is_one_of(scheme, {"http", "socks", "socks5", "socks5h"}))
      return proxy_error("is not an http:// or socks5:// one, the kinds that gatesh can use");
    proxy.kind = scheme == "http" ? Kind::http : Kind::socks;
  }
  // A password may hold what would end a URL's host, as people seldom escape it.
  const size_t start = (parts.user ? *parts.user : parts.place).data() - url.data();
  url.remove_prefix(start);
  if (const size_t at = url.rfind('@'); at != std::string_view::npos) {
    const size_t colon = std::min(url.find(':'), at);
    proxy.user = percent_decoded(url.substr(0, colon));
    if (colon < at) proxy.password = percent_decoded(url.substr(colon + 1, at - colon - 1));
    url.remove_prefix(at + 1);
  }
  const auto place = HostAndPort::parse(split_url(url).place);
  if (!place || (!Address::parse(place->host) && !clean_host_name(place->host)))
    return proxy_error("has no valid host and port in its variable");
  proxy.host = to_lower(place->host);
  proxy.port = place->port != 0 ? place->port : kUsualProxyPort;
  return proxy;
}

Status Proxy::open_tunnel(int socket, const Target& target, Clock::time_point deadline) const {
  const ProxyTalk talk{*this, socket, deadline};
  const std::string asked = target.name.empty() && target.address ? target.address->text() : target.name;
  return kind == Kind::http ? talk.ask_http(asked, target.port) : talk.ask_socks(asked, target.port);
}

ProxySettings ProxySettings::from(const Environment& environment) {
  const auto either_case = [&environment](std::string_view name) {
    const std::string_view lower = trim(environment.get(to_lower(name)));
    return std::string{lower.empty() ? trim(environment.get(name)) : lower};
  };
  return {either_case("HTTP_PROXY"), either_case("HTTPS_PROXY"), either_case("ALL_PROXY"),
          either_case("NO_PROXY")};
}

std::string_view ProxySettings::url_for(const Target& target) const {
  if (target.address && target.address->is_loopback()) return {};
  for (const std::string_view piece : split(exceptions, ','))
    for (const std::string_view entry : split(piece, ' '))
      if (exempts(entry, target)) return {};
  // The protocol is not known yet, so the port has to stand for it.
  if (target.port != 80 && !https.empty()) return https;
  if (target.port != 443 && !http.empty()) return http;
  return all;
}

}  // namespace gatesh::egress
