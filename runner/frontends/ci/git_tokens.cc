#include "runner/frontends/ci/git_tokens.h"

#include <sodium.h>

#include "base/files.h"
#include "base/git_config_text.h"
#include "base/paths.h"
#include "base/state_file.h"
#include "base/url.h"

namespace gatesh::ci {
namespace {

constexpr int kDeepestInclude = 10;  // git's own limit
constexpr int kDeepestModule = 8;

struct SignedUrl {
  std::string server;  // "https://host"
  std::string bare;    // without the user and password
};

// A token can also stand alone, in the user's place.
std::optional<SignedUrl> signed_url(std::string_view url) {
  if (!is_http_url(url) || url_users_in(url).empty()) return std::nullopt;
  std::string bare = without_user(url);
  const UrlParts parts = split_url(bare);
  return SignedUrl{bare.substr(0, bare.size() - parts.rest.size()), bare};
}

bool holds_token(const GitSetting& setting) {
  const auto& [key, value] = setting;
  return (key.starts_with("http.") && key.ends_with(".extraheader")) || key.starts_with("credential.") ||
         signed_url(value) || (key.starts_with("url.") && signed_url(std::string_view{key}.substr(4)));
}

// `Authorization: basic …` as a credential helper would say it. Empty for any other header.
std::string credential_in_header(std::string_view header) {
  const auto words = split(header, ' ');
  if (words.size() != 3 || to_lower(words[0]) != "authorization:" || to_lower(words[1]) != "basic") return {};
  std::string pair(words[2].size(), '\0');
  size_t size = 0;
  if (sodium_base642bin(reinterpret_cast<unsigned char*>(pair.data()), pair.size(), words[2].data(),
                        words[2].size(), nullptr, &size, nullptr, sodium_base64_VARIANT_ORIGINAL) != 0)
    return {};
  pair.resize(size);
  const size_t colon = pair.find(':');
  if (colon == std::string::npos) return {};
  return concat("username=", pair.substr(0, colon), "\npassword=", pair.substr(colon + 1), '\n');
}

class TokenMover {
 public:
  TokenMover(const Places& places, std::string vault) : places_{places}, vault_{std::move(vault)} {}

  Status search(const std::string& folder, int depth) {
    if (is_real_folder(folder + "/.git")) TRY(clean_repository(folder + "/.git", kDeepestModule));
    if (depth == 0) return {};
    for (const std::string& name : list_folder(folder).value_or({}))
      if (const std::string below = join_path(folder, name);
          name != ".git" && name != "node_modules" && is_real_folder(below))
        TRY(search(below, depth - 1));
    return {};
  }

  // A submodule's name may have slashes, so its git folder can be at any depth below `modules`.
  Status clean_repository(const std::string& folder, int depth) {
    const bool is_repository = entry_info(folder + "/HEAD").has_value();
    if (is_repository) {
      Strings files{folder + "/config", folder + "/config.worktree"};
      for (const std::string& name : list_folder(folder + "/worktrees").value_or({}))
        files.push_back(concat(folder, "/worktrees/", name, "/config.worktree"));
      for (const std::string& file : files) TRY(clean_file(file, kDeepestInclude));
    }
    const std::string modules = is_repository ? folder + "/modules" : folder;
    if (depth == 0 || !is_real_folder(modules)) return {};
    for (const std::string& name : list_folder(modules).value_or({}))
      if (const std::string below = join_path(modules, name); is_real_folder(below))
        TRY(clean_repository(below, depth - 1));
    return {};
  }

  Strings originals;  // files outside the workspace that still hold a token

 private:
  static bool is_real_folder(const std::string& path) {
    const auto info = entry_info(path);
    return info && S_ISDIR(info->st_mode);
  }

  static GitSettings settings_in(const std::string& path) {
    return parse_git_config(read_file(path).value_or("")).value_or({});
  }

  [[nodiscard]] std::string included_by(const GitSetting& setting, const std::string& file) const {
    return real_path(absolute_path(parent_path(file), expand_home(setting.value, places_.home)));
  }

  [[nodiscard]] std::string spelled_from_home(const std::string& path) const {
    std::string spelled = "~";
    std::string_view above = places_.home;
    for (; !is_within(path, above); above = parent_path(above)) spelled += "/..";
    return concat(spelled, '/', relative_to(path, above));
  }

  // With those of the files that it includes in turn, and whether any holds a token.
  bool gather(const std::string& path, int depth, GitSettings& all) {
    bool has_token = false;
    for (GitSetting& setting : settings_in(path)) {
      if (is_include(setting) && depth > 0) {
        has_token |= gather(included_by(setting, path), depth - 1, all);
        continue;
      }
      has_token |= holds_token(setting);
      all.push_back(std::move(setting));
    }
    if (has_token && !is_within(path, places_.workspace)) add_once(originals, path);
    return has_token;
  }

  Status clean_file(const std::string& path, int depth) {
    const auto info = entry_info(path);
    if (!info || !S_ISREG(info->st_mode)) return {};
    const GitSettings before = settings_in(path);
    GitSettings kept;
    GitSettings moved;
    for (GitSetting setting : before) {
      if (is_include(setting) && depth > 0) TRY(clean_include(setting, path, depth - 1));
      const bool is_moved = holds_token(setting);
      const auto url = signed_url(setting.value);
      if (is_moved) moved.push_back(setting);
      if (url) setting.value = url->bare;
      if (url || !is_moved) kept.push_back(std::move(setting));
    }
    if (!moved.empty()) {
      TRY_ASSIGN(std::string spelled, store(path, moved));
      add_once(kept, GitSetting{"include.path", std::move(spelled)});
    }
    return kept == before ? Status{} : replace_file(path, git_config_text(kept), info->st_mode & 0777);
  }

  Status clean_include(GitSetting& include, const std::string& file, int depth) {
    const std::string path = included_by(include, file);
    if (is_within(path, vault_)) return {};
    if (is_within(path, places_.workspace)) return clean_file(path, depth);
    if (GitSettings all; gather(path, depth, all)) {
      TRY_ASSIGN(include.value, store(path, all));
    }
    return {};
  }

  // Each token is also given to a credential helper, which is how a sandboxed git that is cleared signs in.
  Result<std::string> store(const std::string& source, const GitSettings& settings) {
    GitSettings stored;
    for (const GitSetting& setting : settings) {
      const auto url = signed_url(setting.value);
      if (!url) stored.push_back(setting);
      const bool is_for_one_server = matches_wildcard("http.*://*.extraheader", setting.key);
      const std::string answer = url                 ? concat("url=", setting.value, '\n')
                                 : is_for_one_server ? credential_in_header(setting.value)
                                                     : "";
      if (answer.empty()) continue;
      const std::string server = url ? url->server : setting.key.substr(5, setting.key.rfind('.') - 5);
      const std::string file = join_path(vault_, digest(concat(source, server), 16));
      TRY(replace_file(file, answer));
      add_once(stored, GitSetting{concat("credential.", server, ".helper"),
                                  concat("!f() { [ \"$1\" != get ] || cat ", shell_quote(file), "; }; f")});
    }
    // What an earlier step moved from this file stays, unless it has been set anew.
    const std::string file = concat(vault_, '/', digest(source, 16), ".config");
    GitSettings all = settings_in(file);
    std::erase_if(all, [&stored](const GitSetting& old) {
      return std::ranges::count(stored, old.key, &GitSetting::key) > 0;
    });
    all.insert(all.end(), stored.begin(), stored.end());
    TRY(replace_file(file, git_config_text(all)));
    return spelled_from_home(file);
  }

  const Places& places_;
  const std::string vault_;
};

// Where the runner will delete it after the job, unless a sandbox would see a mask there, which git takes
// for an error.
std::string vault_for(const Places& places, const Situation& situation, std::string_view named) {
  const std::string temporary = named.starts_with('/') ? real_path(named) : "";
  const bool is_usable = !temporary.empty() && !is_within_any(temporary, situation.walls.read);
  return join_path(is_usable ? temporary : places.workspace_state(), "gatesh-git-credentials");
}

}  // namespace

Status hide_git_tokens(const Places& places, Situation& situation,
                       std::string_view runners_temporary_folder) {
  if (places.workspace.empty()) return {};
  TRY_ASSIGN(const auto lock, FolderLock::take(places.workspace_state()));
  const std::string vault = vault_for(places, situation, runners_temporary_folder);
  TokenMover mover{places, vault};
  // The settings no longer name the files that earlier steps found.
  const std::string list = vault + "/originals";
  const std::string known = read_file(list).value_or("");
  for (const std::string_view path : split(known, '\0')) mover.originals.emplace_back(path);
  if (places.git) TRY(mover.clean_repository(places.git->common, kDeepestModule));
  TRY(mover.search(places.workspace, 2));
  if (const std::string found = join(mover.originals, {"\0", 1}); found != known)
    TRY(replace_file(list, found));

  situation.walls.hidden.push_back(vault);
  for (const std::string& path : mover.originals) situation.walls.hidden.push_back(path);
  return {};
}

}  // namespace gatesh::ci
