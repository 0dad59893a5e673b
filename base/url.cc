#include "base/url.h"

#include <arpa/inet.h>

#include <array>
#include <charconv>

namespace gatesh {
namespace {

constexpr auto kNotFound = std::string_view::npos;
constexpr std::string_view kSchemeEnd = "://";

bool is_web_scheme(std::string_view scheme) {
  return is_one_of(scheme, {"http", "https", "ws", "wss", "ftp", "ftps"});
}

bool is_ssh_scheme(std::string_view scheme) { return is_one_of(scheme, {"ssh", "git+ssh", "ssh+git"}); }

uint16_t default_port(std::string_view scheme) {
  if (is_one_of(scheme, {"https", "wss"})) return 443;
  if (is_one_of(scheme, {"http", "ws"})) return 80;
  if (is_ssh_scheme(scheme) || is_one_of(scheme, {"sftp", "scp"})) return 22;
  return scheme == "git" ? 9418 : 0;
}

// Takes the scheme and its slashes off the text.
std::string_view take_scheme(std::string_view& text) {
  const size_t slash = text.find_first_of("/?#");
  if (slash == kNotFound || slash < 2 || text.substr(slash - 1, 2) != ":/") return {};
  const std::string_view scheme = text.substr(0, slash - 1);
  const size_t slashes = std::min(text.find_first_not_of('/', slash), text.size()) - slash;
  // curl and browsers let a slash be missing, or be one too many.
  const bool is_lenient = is_web_scheme(to_lower(scheme));
  if (slashes < 2 && !is_lenient) return {};
  text.remove_prefix(slash + (is_lenient ? slashes : 2));
  return scheme;
}

// Where the host ends in "host", "host:more" or "[::1]:more".
size_t end_of_host(std::string_view place) {
  const size_t bracket = place.starts_with('[') ? place.find(']') : kNotFound;
  return std::min(place.find(':', bracket == kNotFound ? 0 : bracket), place.size());
}

std::string plain_host(std::string_view written) {
  const size_t bracket = written.starts_with('[') ? written.find(']') : kNotFound;
  std::string host = to_lower(bracket == kNotFound ? written : written.substr(1, bracket - 1));
  if (host.ends_with('.')) host.pop_back();
  return host;
}

// Web clients take "0x7f.1" and "2130706433" for 127.0.0.1.
std::string with_dotted_address(std::string host) {
  in_addr address{};
  std::array<char, INET_ADDRSTRLEN> dotted{};
  if (host.find_first_not_of("0123456789abcdefx.") != kNotFound || ::inet_aton(host.c_str(), &address) == 0)
    return host;
  return ::inet_ntop(AF_INET, &address, dotted.data(), dotted.size());
}

// In "http://a.test\@b.test", curl and Python see b.test, and Node and browsers a.test. "DOMAIN\user" is no
// host.
std::string_view host_before_backslash(std::string_view user) {
  const size_t backslash = user.find('\\');
  std::string_view before = user.substr(0, backslash == kNotFound ? 0 : backslash);
  before.remove_prefix(before.rfind('@') + 1);
  const std::string_view host = before.substr(0, end_of_host(before));
  return contains(host, ".") || host.find_first_of("0123456789[%") == 0 ? host : "";
}

}  // namespace

UrlParts split_url(std::string_view text) {
  UrlParts parts{.scheme = take_scheme(text)};
  // git hands ssh all that precedes the path.
  const bool has_query = !is_ssh_scheme(to_lower(parts.scheme));
  parts.place = text.substr(0, text.find_first_of(has_query ? "/?#" : "/"));
  parts.rest = text.substr(parts.place.size());
  if (const size_t at = parts.place.rfind('@'); at != kNotFound) {
    parts.user = parts.place.substr(0, at);
    parts.place.remove_prefix(at + 1);
  }
  return parts;
}

Url parse_address(std::string_view text) {
  UrlParts parts = split_url(text);
  Url address{.scheme = to_lower(parts.scheme)};
  // git decodes such a URL before it looks for the host.
  const std::string decoded = is_ssh_scheme(address.scheme) ? percent_decoded(text) : "";
  if (!decoded.empty()) parts = split_url(decoded);

  const bool is_bare_ipv6 = address.scheme.empty() && parts.place.starts_with("::");
  const size_t end = is_bare_ipv6 ? parts.place.size() : end_of_host(parts.place);
  address.host = plain_host(parts.place.substr(0, end));
  if (is_web_scheme(address.scheme)) {
    address.host = with_dotted_address(plain_host(percent_decoded(parts.place.substr(0, end))));
    if (const std::string_view other = host_before_backslash(parts.user.value_or("")); !other.empty())
      address.host = plain_host(other) + '\\';
  }
  address.port = default_port(address.scheme);
  std::string_view path = parts.rest;
  if (end < parts.place.size()) {
    const std::string_view port = parts.place.substr(end + 1);
    const auto [last, problem] = std::from_chars(port.data(), port.data() + port.size(), address.port);
    if (address.scheme.empty() && (problem != std::errc{} || last != port.data() + port.size())) {
      address.port = 0;
      path = {port.data(), port.size() + path.size()};
    }
  }
  address.path = path.substr(0, path.find_first_of("?#"));
  return address;
}

std::optional<Url> parse_remote_path(std::string_view word) {
  const size_t colon = word.find(':');
  if (colon == kNotFound || colon == 0 || colon > word.find('/') || word.starts_with("file:"))
    return std::nullopt;
  if (word.substr(colon).starts_with(kSchemeEnd)) return parse_address(word);
  // git-remote-HELPER gets what follows `HELPER::`.
  if (word.substr(colon).starts_with("::") && holds_url(word)) return parse_address(word.substr(colon + 2));
  // The first colon ends the host, so an `@` or a number after it belongs to the path.
  word.remove_prefix(word.substr(0, colon).rfind('@') + 1);
  const size_t end = end_of_host(word);
  return Url{.scheme = "ssh",
             .host = plain_host(word.substr(0, end)),
             .path = std::string{word.substr(std::min(end + 1, word.size()))}};
}

std::string make_url(std::string_view scheme, std::string_view host, uint16_t port) {
  const bool is_ipv6 = contains(host, ":");
  return concat(scheme, kSchemeEnd, is_ipv6 ? "[" : "", host, is_ipv6 ? "]" : "",
                port == 0 ? "" : concat(':', port));
}

bool is_http_url(std::string_view text) {
  return text.starts_with("http://") || text.starts_with("https://");
}

bool holds_url(std::string_view text) { return contains(text, kSchemeEnd); }

Strings urls_in(std::string_view text) {
  Strings urls;
  for (size_t begin = 0; (begin = text.find("http", begin)) != kNotFound;) {
    const std::string_view rest = text.substr(begin);
    if (is_http_url(rest)) urls.emplace_back(rest.substr(0, rest.find_first_of(" \t\r\n\"'`<>,|()\\")));
    begin += is_http_url(rest) ? urls.back().size() : 1;
  }
  return urls;
}

std::vector<std::string_view> url_users_in(std::string_view text) {
  std::vector<std::string_view> users;
  for (size_t start = 0; (start = text.find(kSchemeEnd, start)) != kNotFound;) {
    start += kSchemeEnd.size();
    const std::string_view authority = text.substr(start, text.find_first_of("/ \t\r\n\"'`", start) - start);
    if (const size_t at = authority.rfind('@'); at != kNotFound) users.push_back(authority.substr(0, at));
  }
  return users;
}

std::string without_user(std::string_view text) {
  std::string kept;
  size_t start = 0;
  for (const std::string_view user : url_users_in(text)) {
    const auto begin = static_cast<size_t>(user.data() - text.data());
    kept += text.substr(start, begin - start);
    start = begin + user.size() + 1;
  }
  return kept += text.substr(start);
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const char* const digits = text.data() + i + 1;
    const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += is_escape ? static_cast<char>(byte) : text[i];
    if (is_escape) i += 2;
  }
  return decoded;
}

}  // namespace gatesh
