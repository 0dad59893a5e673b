#include "runner/authority/grants/remotes.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/url.h"

namespace gatesh::grants {
namespace {

std::string authority_of(const Remote& remote) {
  const bool is_usual = remote.port == 0 || remote.port == (remote.is_ssh ? 22 : 443);
  return is_usual ? remote.host : concat(remote.host, ':', remote.port);
}

// The folder's name carries the format's version: digests, one a line, since a URL may hold a password.
std::string record_of_remotes(const std::string& settings_file, const Walls& walls) {
  return concat(walls.state, "/agents-remotes-1/", digest(settings_file, 32));
}

// Nothing if the record is there, but cannot be believed.
std::optional<std::string> read_record_of_remotes(const std::string& path) {
  constexpr size_t kLineLength = 33;
  auto text = read_file(path);
  if (!text) return text.error().code == ENOENT ? std::optional{std::string{}} : std::nullopt;
  const bool is_whole = text->ends_with('\n') && text->size() % kLineLength == 0 &&
                        text->find_first_not_of("0123456789abcdef\n") == std::string::npos;
  return is_whole ? std::optional{*std::move(text)} : std::nullopt;
}

}  // namespace

std::optional<Remote> Remote::parse(std::string_view url) {
  const auto address = parse_remote_path(url);
  if (!address) return std::nullopt;
  Remote remote{.host = address->host, .port = address->port, .is_ssh = contains(address->scheme, "ssh")};
  // Without one of its own, the port is whatever ssh's settings say.
  if (remote.is_ssh && !contains(url, ":22/") && remote.port == 22) remote.port = 0;
  for (const std::string_view name : split(address->path, '/')) {
    if (name == "..") return std::nullopt;
    remote.path += concat(remote.path.empty() ? "" : "/", name);
  }
  if (remote.path.ends_with(".git")) remote.path.resize(remote.path.size() - 4);
  if (remote.host.empty() || remote.host.starts_with('-') ||
      url.find_first_of("*?#") != std::string_view::npos || remote.host.ends_with('\\'))
    return std::nullopt;
  return remote;
}

std::string Remote::key() const { return concat(authority_of(*this), '/', path); }

std::string Remote::owners_key() const {
  return concat(authority_of(*this), '/', path.substr(0, path.rfind('/') + 1), '*');
}

bool Remote::is_among(const Strings& keys) const {
  return std::ranges::any_of(keys,
                             [own = key()](const std::string& one) { return matches_wildcard(one, own); });
}

bool places_remote(const GitSetting& setting) {
  return matches_wildcard("remote.*.url", setting.key) || matches_wildcard("remote.*.pushurl", setting.key);
}

RemoteSettings read_remotes(const std::string& settings_file, const Walls& walls) {
  const auto text = read_record_of_remotes(record_of_remotes(settings_file, walls));
  RemoteSettings remotes;
  for (GitSetting& setting : parse_git_config(read_file(settings_file).value_or("")).value_or({})) {
    if (!places_remote(setting)) continue;
    // With a damaged record, any of them could be the agent's.
    if (!text || contains(*text, digest(setting.value, 32)))
      remotes.agents.push_back(std::move(setting.value));
    else
      remotes.persons.push_back(std::move(setting));
  }
  return remotes;
}

Status check_record_of_remotes(const std::string& settings_file, const Walls& walls) {
  const std::string path = record_of_remotes(settings_file, walls);
  if (read_record_of_remotes(path)) return {};
  return Error{.cause = path + " is damaged, so no git remote is taken for the person's own",
               .remedy = "they can look over `git remote -v`, and delete it"};
}

Status remember_agents_remotes(const std::string& settings_file, const Strings& values, const Walls& walls) {
  if (values.empty()) return {};
  const std::string path = record_of_remotes(settings_file, walls);
  TRY(make_folders(std::string{parent_path(path)}));
  const auto known = read_record_of_remotes(path);
  if (!known) return {};  // then no remote is trusted
  TRY_ASSIGN(const UniqueFd file, open_file(path, O_WRONLY | O_CREAT | O_APPEND));
  for (const std::string& value : values)
    if (const std::string line = digest(value, 32) + '\n'; !contains(*known, line))
      TRY(write_all(file.get(), line));
  return {};
}

}  // namespace gatesh::grants
