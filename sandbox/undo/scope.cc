#include "sandbox/undo/scope.h"

#include "base/files.h"
#include "base/paths.h"

namespace gatesh::undo {
namespace {

// People give these names to folders of sources too.
bool is_output_folder(std::string_view name) {
  return is_one_of(name, {"build", "_build", "dist", "target", "obj", "out", "venv"}) ||
         name.starts_with("cmake-build-");
}

// A build that was made among its sources leaves the second there too.
bool has_output_mark(const std::string& folder) {
  return entry_info(folder + "/CACHEDIR.TAG") ||
         (entry_info(folder + "/CMakeCache.txt") && !entry_info(folder + "/CMakeLists.txt"));
}

bool is_output_file(std::string_view name) {
  const size_t dot = name.rfind('.');
  return dot != std::string_view::npos &&
         is_one_of(name.substr(dot), {".o", ".pyc", ".class", ".gcda", ".gcno", ".tsbuildinfo", ".coverage"});
}

}  // namespace

// This guess is undo's own, so that it and the gate's are not wrong together.
bool is_tools_folder(std::string_view name) {
  return is_one_of(name, {"node_modules", "site-packages", "__pycache__", ".venv", ".tox", ".nox", ".gradle",
                          ".next", ".nuxt", ".svelte-kit", ".turbo", ".cache", ".dart_tool", ".stack-work",
                          "CMakeFiles"}) ||
         (name.starts_with('.') && (name.ends_with("_cache") || name.ends_with("-cache")));
}

std::string_view database_of(std::string_view path) {
  for (const std::string_view ending : kJournalEndings)
    if (path.ends_with(ending) && file_name(path) != ending)
      return path.substr(0, path.size() - ending.size());
  return path;
}

std::string_view rebuildable_part(std::string_view path, std::string_view root) {
  std::string_view found = is_output_file(file_name(path)) ? path : "";
  for (; path != root && path != "/"; path = parent_path(path))
    if (is_tools_folder(file_name(path)) || is_output_folder(file_name(path))) found = path;
  return found;
}

bool Areas::covers(const std::string& path) const { return is_within_any(path, scope_->roots); }

Area Areas::of(const std::string& path, bool is_folder) {
  if (is_folder || known_.contains(path)) return of_folder(path);
  const Area around = of_folder(parent_path(path));
  return around == Area::working && is_output_file(file_name(path)) ? Area::rebuildable : around;
}

void Areas::insist_on(const std::string& path) {
  known_.erase(known_.lower_bound(path + '/'), known_.lower_bound(path + static_cast<char>('/' + 1)));
  if (of(path, file_name(path) == ".git") == Area::rebuildable || known_.contains(path))
    known_[path] = file_name(path) == ".git" ? Area::git : Area::working;
}

bool Areas::reconsider(const std::string& path) {
  std::string top;
  for (std::string_view folder = parent_path(path); of_folder(folder) == Area::rebuildable;
       folder = parent_path(folder))
    top = folder;
  if (top.empty() || !reconsidered_.insert(top).second || !holds_tracked(top)) return false;
  insist_on(top);
  return true;
}

Area Areas::of_folder(std::string_view folder) {
  if (const auto known = known_.find(folder); known != known_.end()) return known->second;
  const std::string path{folder};
  const std::string_view name = file_name(folder);
  const bool is_top = path == "/" || !covers(path) || has(scope_->roots, path);
  Area area = is_top ? Area::working : of_folder(parent_path(folder));
  if (name == ".git" || contains(path, "/.git/") || is_within(path, scope_->git_folder) ||
      (name.ends_with(".git") && entry_info(path + "/HEAD")))
    area = Area::git;
  else if (area == Area::working && !is_top &&
           (is_tools_folder(name) ||
            ((is_output_folder(name) || has_output_mark(path)) && !holds_tracked(path))))
    area = Area::rebuildable;
  return known_[path] = area;
}

}  // namespace gatesh::undo
