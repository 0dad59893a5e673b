#include "classifier/effects/disk.h"

#include "base/files.h"
#include "base/paths.h"

namespace gatesh::effects {

std::string Disk::resolve(const State& state, std::string_view path, bool follow_last) const {
  // These two paths are real already, which saves a system call for each of their names.
  std::string_view real;
  for (const std::string* folder : {&walls_.workspace, &state.folder})
    if (folder->size() > real.size() && is_within(path, *folder)) real = *folder;
  const auto target_of = [&](const std::string& next, bool is_last) -> std::optional<std::string> {
    if (next == "/proc/self/root") return "/";
    if (next == "/proc/self/cwd") return state.folder;
    // Other links under /proc and /dev would lead to the gate's own process, not the command's.
    if ((is_last && !follow_last) || is_within(next, "/proc") || is_within(next, "/dev")) return std::nullopt;
    const MadeFile* made = state.files.find(next);
    return made != nullptr && !made->link.empty() ? made->link : read_link(walls_.file_meant_by(next));
  };
  return follow_links(real.empty() ? "/" : real, path.substr(real.size()), std::cref(target_of));
}

Disk::Type Disk::type_before(const std::string& path) const {
  if (path == "/tmp" || path == walls_.home) return Type::folder;
  const auto info = entry_info(walls_.file_meant_by(path));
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
  for (FolderEntry& entry : list_entries(walls_.file_meant_by(folder)).value_or({}))
    entries.push_back({std::move(entry.name), entry.type == S_IFDIR   ? Type::folder
                                              : entry.type == S_IFLNK ? Type::link
                                                                      : Type::file});
  state.files.each(join_path(folder, ""), [&](const std::string& path, const MadeFile&) {
    if (parent_path(path) == folder) entries.push_back({std::string{file_name(path)}, type(state, path)});
  });
  std::ranges::sort(entries, {}, &Entry::name);
  const auto repeats = std::ranges::unique(entries, {}, &Entry::name);
  entries.erase(repeats.begin(), repeats.end());
  return entries;
}

bool Disk::is_empty(const State& state, const std::string& path) const {
  const auto info = entry_info(walls_.file_meant_by(path));
  return !info || (S_ISDIR(info->st_mode) ? list(state, path).empty() : info->st_size == 0);
}

std::optional<std::string> Disk::read(const std::string& path) const {
  if (any_covers(walls_.unreadable, path) || is_within(path, "/proc") || is_within(path, "/dev"))
    return std::nullopt;
  // A block would quote it.
  if (is_within_any(path, walls_.hidden) && !is_within_any(walls_.workspace, walls_.hidden))
    return std::nullopt;
  Result<std::string> text = read_file(walls_.file_meant_by(path), kMaxScriptBytes);
  if (!text) return std::nullopt;
  return *std::move(text);
}

}  // namespace gatesh::effects
