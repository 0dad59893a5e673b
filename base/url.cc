#include "base/url.h"

#include <charconv>

namespace gatesh {
namespace {

uint16_t default_port(std::string_view scheme) {
  if (is_one_of(scheme, {"https", "wss"})) return 443;
  if (is_one_of(scheme, {"http", "ws"})) return 80;
  if (is_one_of(scheme, {"ssh", "sftp", "scp", "git+ssh"})) return 22;
  return scheme == "git" ? 9418 : 0;
}

}  // namespace

Address parse_address(std::string_view text) {
  Address address;
  if (const size_t end = text.find("://"); end != std::string_view::npos && end < text.find_first_of("/?#")) {
    address.scheme = to_lower(text.substr(0, end));
    text.remove_prefix(end + 3);
  }
  std::string_view authority = text.substr(0, text.find_first_of("/?#"));
  std::string_view path = text.substr(authority.size());
  if (const size_t at = authority.rfind('@'); at != std::string_view::npos) authority.remove_prefix(at + 1);
  const bool bracketed = authority.starts_with('[') && contains(authority, "]");
  const bool bare_ipv6 = !bracketed && address.scheme.empty() && authority.starts_with("::");
  const size_t colon =
      bare_ipv6 ? std::string_view::npos : authority.find(':', bracketed ? authority.find(']') : 0);
  address.host =
      to_lower(bracketed ? authority.substr(1, authority.find(']') - 1) : authority.substr(0, colon));
  if (address.host.ends_with('.')) address.host.pop_back();
  address.port = default_port(address.scheme);
  if (colon != std::string_view::npos) {
    const std::string_view after = authority.substr(colon + 1);
    const auto [end, problem] = std::from_chars(after.data(), after.data() + after.size(), address.port);
    if (address.scheme.empty() && (problem != std::errc{} || end != after.data() + after.size())) {
      address.port = 0;
      path = {after.data(), after.size() + path.size()};
    }
  }
  address.path = path.substr(0, path.find_first_of("?#"));
  return address;
}

Strings urls_in(std::string_view text) {
  Strings urls;
  for (size_t begin = 0; (begin = text.find("http", begin)) != std::string_view::npos;) {
    const std::string_view rest = text.substr(begin);
    const bool is_url = rest.starts_with("http://") || rest.starts_with("https://");
    const std::string_view url = rest.substr(0, is_url ? rest.find_first_of(" \t\r\n\"'`<>,|()\\") : 4);
    if (is_url) urls.emplace_back(url);
    begin += url.size();
  }
  return urls;
}

std::string without_user(std::string line) {
  for (size_t start = 0; (start = line.find("://", start)) != std::string_view::npos;) {
    start += 3;
    const std::string_view authority =
        std::string_view{line}.substr(start, line.find_first_of("/ \"'<", start) - start);
    line.erase(start, authority.rfind('@') + 1);
  }
  return line;
}

}  // namespace gatesh
