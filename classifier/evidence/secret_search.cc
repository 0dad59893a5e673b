#include "classifier/evidence/secret_search.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "classifier/evidence/rebuildable.h"

namespace gatesh::evidence {
namespace {

constexpr size_t kLargestSearched = 4 * kMebibyte;

// In source code `password = "…"` is mostly a test's; in a file made for secrets it is one.
std::vector<SecretFinding> telling_secrets(std::string_view text, std::string_view path) {
  std::vector<SecretFinding> secrets = find_secrets(text);
  if (!secrets.empty() && !is_secret_file(path))
    std::erase_if(secrets, [](const SecretFinding& secret) { return !secret.has_known_shape; });
  return secrets;
}

const IndexEntry* entry_for(const std::string& path, Repository& repository) {
  const auto index = repository.index();
  return index ? (*index)->find(relative_to(path, repository.top())) : nullptr;
}

}  // namespace

bool is_tracked_in(const std::string& path, Repository& repository) {
  return entry_for(path, repository) != nullptr;
}

std::optional<SecretPlace> find_new_secret(const std::string& path, Repository& repository) {
  const std::string text = read_file(path, kLargestSearched).value_or("");
  const auto secrets = telling_secrets(text, path);
  if (secrets.empty()) return std::nullopt;
  const IndexEntry* entry = entry_for(path, repository);
  const std::string known = entry ? repository.blob(entry->id).value_or("") : "";
  for (const SecretFinding& secret : secrets)
    if (!contains(known, std::string_view{text}.substr(secret.begin, secret.end - secret.begin)))
      return SecretPlace{path, secret.kind};
  return std::nullopt;
}

std::vector<SecretPlace> find_secrets_added(std::string_view patch, const std::string& top) {
  std::vector<SecretPlace> places;
  std::string path;
  std::string added;
  const auto finish_file = [&] {
    if (const auto secrets = telling_secrets(added, path); !secrets.empty())
      places.push_back({path, secrets.front().kind});
    added.clear();
  };
  bool in_header = false;
  for (const std::string_view line : split(patch, '\n')) {
    if (line.starts_with("diff --git ")) {
      finish_file();
      in_header = true;
    } else if (in_header) {
      if (line.starts_with("+++ ")) path = join_path(top, trim(line.substr(line.find('/') + 1)));
      in_header = !line.starts_with("@@");
    } else if (line.starts_with('+')) {
      added.append(line.substr(1)).push_back('\n');
    }
  }
  finish_file();
  return places;
}

Result<std::optional<SecretPlace>> find_secret_within(const std::string& path, const Looking& looking) {
  TRY(looking.check_time());
  const auto info = target_info(path);
  if (!info) return is_secret_file(path) ? std::optional{SecretPlace{path, "by its name"}} : std::nullopt;
  if (!S_ISDIR(info->st_mode)) {
    const auto secrets = telling_secrets(read_file(path, kLargestSearched).value_or(""), path);
    return secrets.empty() ? std::nullopt : std::optional{SecretPlace{path, secrets.front().kind}};
  }
  for (const std::string& name : list_folder(path).value_or({})) {
    const std::string inner = join_path(path, name);
    if (name == ".git" || rebuildable_folder_name(name) == Rebuildable::yes || read_link(inner)) continue;
    TRY_ASSIGN(auto secret, find_secret_within(inner, looking));
    if (secret) return secret;
  }
  return std::optional<SecretPlace>{};
}

}  // namespace gatesh::evidence
