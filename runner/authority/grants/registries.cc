#include "runner/authority/grants/registries.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "base/url.h"
#include "base/word_list.h"

namespace gatesh::grants {
namespace {

constexpr auto kNowhere = std::string_view::npos;

bool is_secret_key(std::string_view key) {
  const std::string name = to_lower(key);
  return WordList{"*_auth *authtoken* *authident* *password* *passphrase* *privatekey* *apikey* bundle_*__*"}
             .matches(name) ||
         is_secret_name(key);
}

// The folder's name carries the format's version: URLs, one a line.
std::string record_of_registries(std::string_view kind, const Strings& declared, const Walls& walls) {
  return concat(walls.state, "/registries-1/",
                digest(concat(kind, ' ', without_user(join(declared, " "))), 16));
}

}  // namespace

std::string without_secrets(std::string_view text) {
  std::string source{text};
  // Maven's and NuGet's sign-ins are elements of their own, however they are laid out.
  for (const std::string_view name : {"servers", "proxies", "packageSourceCredentials", "apikeys"}) {
    const std::string closing = concat("</", name, '>');
    const size_t begin = source.find(concat('<', name, '>'));
    const size_t end = source.rfind(closing);
    if (begin < end && end != kNowhere) source.erase(begin, end + closing.size() - begin);
  }
  std::string kept;
  for (std::string_view rest = source; !rest.empty();) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest.remove_prefix(line.size());
    const std::string_view setting = trim(line);
    // npm's keys start with the registry that they are for: `//host/:_authToken=…`.
    std::string_view key = setting.starts_with("//") ? setting.substr(0, setting.find('='))
                                                     : setting.substr(0, setting.find_first_of("=:>"));
    key = trim(key.substr(key.find_last_of(":<") + 1));
    const std::string plain = without_user(std::string{line});
    if (!is_secret_key(key) && find_secrets(plain).empty()) kept += plain;
  }
  return kept;
}

Strings remembered_registries(std::string_view kind, const Strings& declared, const Walls& walls) {
  const std::string text = read_file(record_of_registries(kind, declared, walls)).value_or("");
  // A line that is cut short could name another host.
  return urls_in(std::string_view{text}.substr(0, text.rfind('\n') + 1));
}

Status remember_registries(std::string_view kind, const Strings& declared, const Strings& urls,
                           const Walls& walls) {
  Strings all = remembered_registries(kind, declared, walls);
  for (const std::string& url : urls) add_once(all, without_user(url));
  return replace_file(record_of_registries(kind, declared, walls), join(all, "\n") + '\n');
}

}  // namespace gatesh::grants
