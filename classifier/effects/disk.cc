#include "classifier/effects/disk.h"

#include <dirent.h>

#include "base/files.h"
#include "base/paths.h"

namespace gatesh::effects {

std::string Disk::outside(const std::string& path) const {
  std::string own = walls_.outside_path(path);
  // A grant can put the person's file over the sandbox's own home folder, so theirs counts first.
  const bool may_be_theirs = is_within(path, walls_.home) || (is_within(walls_.home, path) && path != "/tmp");
  if (own != path && may_be_theirs && entry_info(path)) return path;
  return own;
}

std::string Disk::resolve(const State& state, std::string_view path, bool follow_last) const {
  constexpr int kMaxLinks = 40;  // the kernel's own limit
  std::string resolved = "/";
  std::string rest{path};
  size_t start = 0;
  // These two paths are real already, which saves a system call for each of their names.
  for (const std::string* real : {&walls_.workspace, &state.folder}) {
    if (real->size() <= start || !is_within(path, *real)) continue;
    resolved = *real;
    start = resolved.size();
  }
  for (int links = 0; start < rest.size();) {
    const size_t end = std::min(rest.find('/', start), rest.size());
    const std::string_view name = std::string_view{rest}.substr(start, end - start);
    start = end + 1;
    if (name.empty() || name == ".") continue;
    std::string next = name == ".." ? std::string{parent_path(resolved)} : join_path(resolved, name);
    std::optional<std::string> target;
    // Links under /proc and /dev would lead to the gate's own process, not the command's.
    if ((follow_last || end < rest.size()) && !is_within(next, "/proc") && !is_within(next, "/dev")) {
      const MadeFile* made = state.files.find(next);
      target = made != nullptr && !made->link.empty() ? made->link : read_link(outside(next));
    } else if (next == "/proc/self/root" || next == "/proc/self/cwd") {
      target = next.ends_with("root") ? "/" : state.folder;
    }
    if (target && ++links <= kMaxLinks) {
      if (target->starts_with('/')) resolved = "/";
      rest = *target + rest.substr(end);
      start = 0;
    } else {
      resolved = std::move(next);
    }
  }
  return resolved;
}

Disk::Type Disk::type_before(const std::string& path) const {
  if (path == "/tmp" || path == walls_.home) return Type::folder;
  const auto info = entry_info(outside(path));
  if (!info) return Type::absent;
  if (S_ISLNK(info->st_mode)) return Type::link;
  return S_ISDIR(info->st_mode) ? Type::folder : Type::file;
}

Disk::Type Disk::type(const State& state, const std::string& path) const {
  const MadeFile* made = state.files.find(path);
  if (made == nullptr) return type_before(path);
  if (!made->link.empty()) return Type::link;
  return made->is_folder ? Type::folder : Type::file;
}

std::vector<Disk::Entry> Disk::list(const State& state, const std::string& folder) const {
  std::vector<Entry> entries;
  if (DIR* const stream = ::opendir(outside(folder).c_str())) {
    while (const dirent* entry = ::readdir(stream)) {
      const std::string_view name = entry->d_name;
      if (name == "." || name == "..") continue;
      Type kind = entry->d_type == DT_DIR ? Type::folder : entry->d_type == DT_LNK ? Type::link : Type::file;
      if (entry->d_type == DT_UNKNOWN) kind = type_before(join_path(folder, name));
      entries.push_back({std::string{name}, kind});
    }
    ::closedir(stream);
  }
  const auto& made = state.files.all();
  for (auto file = made.upper_bound(folder); file != made.end() && file->first.starts_with(folder); ++file)
    if (parent_path(file->first) == folder)
      entries.push_back({std::string{file_name(file->first)}, type(state, file->first)});
  std::ranges::sort(entries, {}, &Entry::name);
  const auto repeats = std::ranges::unique(entries, {}, &Entry::name);
  entries.erase(repeats.begin(), repeats.end());
  return entries;
}

bool Disk::is_empty(const State& state, const std::string& path) const {
  const auto info = entry_info(outside(path));
  return !info || (S_ISDIR(info->st_mode) ? list(state, path).empty() : info->st_size == 0);
}

std::optional<std::string> Disk::read(const std::string& path) const {
  if (any_covers(walls_.unreadable, path) || is_within(path, "/proc") || is_within(path, "/dev"))
    return std::nullopt;
  Result<std::string> text = read_file(outside(path), kMaxScriptBytes);
  if (!text) return std::nullopt;
  return *std::move(text);
}

}  // namespace gatesh::effects
