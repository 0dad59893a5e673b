// URLs, and the other ways in which people spell a place on the network. Nothing is refused here: tools
// accept far more than RFC 3986 does, and the gate also reads addresses with parts that are not known yet.
// The tests compare it with curl's and git's own parsers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace gatesh {

// Views into the text, just as it is written.
struct UrlParts {
  std::string_view scheme;               // empty if there is none
  std::optional<std::string_view> user;  // with any `:password`
  std::string_view place;                // the host, with any `:port`
  std::string_view rest;                 // path, query and fragment
};
[[nodiscard]] UrlParts split_url(std::string_view text);

// It leaves out the password and the query, so it can be shown.
struct Url {
  std::string scheme;  // lower case
  // Lower case, without brackets. Where tools disagree on it, it ends in a backslash, and so is no host's
  // name.
  std::string host;
  uint16_t port = 0;  // as written, or the scheme's
  std::string path;
};

// "https://user@host:8443/path", "host:8080/path", "user@host:path" or a bare host.
[[nodiscard]] Url parse_address(std::string_view text);

// As git, scp, rsync and tar read a word: a URL, or "user@host:path", which gets the scheme ssh and no port.
// Nothing for a local path.
[[nodiscard]] std::optional<Url> parse_remote_path(std::string_view word);

// "scheme://host:port", with an IPv6 address in brackets, and without the port if it is 0.
[[nodiscard]] std::string make_url(std::string_view scheme, std::string_view host, uint16_t port = 0);

[[nodiscard]] bool is_http_url(std::string_view text);
// With any scheme, anywhere in the text.
[[nodiscard]] bool holds_url(std::string_view text);

// Every http and https URL in the text, in order.
[[nodiscard]] Strings urls_in(std::string_view text);
// The `user` or `user:password` of every URL in the text that has one, as views into it.
[[nodiscard]] std::vector<std::string_view> url_users_in(std::string_view text);
// The text less those.
[[nodiscard]] std::string without_user(std::string_view text);

[[nodiscard]] std::string percent_decoded(std::string_view text);

}  // namespace gatesh
