#include "runner/frontends/clients/shared_paths.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/state_file.h"
#include "runner/frontends/clients/json.h"

namespace gatesh::clients {
namespace {

constexpr size_t kMostSharedPaths = 16;

std::string shared_paths_file(const Places& places) {
  return places.workspace_state() + "/shared-paths.json";
}

// If the file is damaged nothing is shared, until the client's hooks write it again.
Json load_shared_paths(const Places& places) {
  return load_stored(shared_paths_file(places)).value_or(Json::object());
}

Strings with_more(Strings paths, const Strings& more) {
  if (std::ranges::all_of(more, [&paths](const std::string& path) { return has(paths, path); })) return paths;
  std::erase_if(paths, [&more](const std::string& path) { return has(more, path) || !entry_info(path); });
  paths.insert(paths.end(), more.begin(), more.end());
  if (paths.size() > kMostSharedPaths) paths.erase(paths.begin(), paths.end() - kMostSharedPaths);
  return paths;
}

}  // namespace

Status share_paths(const Places& places, const SharedPaths& more) {
  TRY_ASSIGN(const auto lock, FolderLock::take(places.workspace_state()));
  const Json before = load_shared_paths(places);
  Json after = before;
  after["read"] = with_more(texts_at(before, "read"), more.read);
  after["write"] = with_more(texts_at(before, "write"), more.write);
  return after == before ? Status{} : store(shared_paths_file(places), std::move(after));
}

void open_shared_paths(const Places& places, Walls& walls) {
  const Json shared = load_shared_paths(places);
  // They lie in /tmp, where another user may since have put a link.
  const auto is_in_place = [](const std::string& path) { return real_path(path) == path; };
  for (const std::string& path : texts_at(shared, "read"))
    if (!is_within_any(path, walls.read) && is_in_place(path)) walls.read.push_back(path);
  for (const std::string& path : texts_at(shared, "write"))
    if (is_in_place(path)) walls.write.push_back(path);
}

}  // namespace gatesh::clients
