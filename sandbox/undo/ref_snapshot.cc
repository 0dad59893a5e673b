#include "sandbox/undo/ref_snapshot.h"

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/undo/fields.h"

namespace gatesh::undo {
namespace {

constexpr size_t kLongestInlineRefFile = 512;
constexpr size_t kLargestRefFile = 256 * kMebibyte;
constexpr int kDeepestRef = 32;

// Marks a file as in use, for the sweep. False if it is not there.
bool renew(const std::string& path) { return ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0; }

Status add_to_snapshot(const Store& store, int folder, const std::string& path, std::string& lines,
                       int depth = 0) {
  const auto file = open_file(std::string{file_name(path)}, O_RDONLY | O_NOFOLLOW | O_NONBLOCK, 0, folder);
  const auto info = file ? entry_info("", file->get()) : std::nullopt;
  if (!file && file.error().code != ENOENT && file.error().code != ELOOP) return file.error();
  if (!info || path.ends_with(".lock")) return {};
  if (S_ISDIR(info->st_mode) && depth < kDeepestRef) {
    TRY_ASSIGN(Strings names, list_folder(".", file->get()));
    std::ranges::sort(names);
    for (const std::string& name : names)
      TRY(add_to_snapshot(store, file->get(), concat(path, '/', name), lines, depth + 1));
  }
  if (!S_ISREG(info->st_mode)) return {};
  const Stamp stamp = Stamp::of(info);
  std::string text;
  if (stamp.size <= kLongestInlineRefFile) {
    TRY_ASSIGN(text, read_all(file->get(), kLargestRefFile));
  } else {
    const std::string name = concat(stamp.inode, '-', stamp.size, '-', stamp.modified);
    if (const std::string copy = snapshot_path(store, name); !renew(copy)) {
      TRY_ASSIGN(const std::string bytes, read_all(file->get(), kLargestRefFile));
      TRY(replace_file(copy, bytes));
    }
    text = kSnapshotFileMark + name;
  }
  lines += line_of(path, stamp.modified, text);
  return {};
}

}  // namespace

Result<std::string> take_ref_snapshot(const Store& store, const std::string& git_folder) {
  TRY_ASSIGN(const DirEntry head, DirEntry::at(git_folder + "/HEAD"));
  if (!head.info) return system_error(head.path, ENOENT);
  std::string lines;
  // Loose refs before packed ones, as git reads them: packing cannot then hide one.
  for (const char* name : {"HEAD", "refs", "packed-refs", "reftable"})
    TRY(add_to_snapshot(store, head.folder.get(), name, lines));
  if (const auto stashes = DirEntry::at(git_folder + "/logs/refs/stash"))
    TRY(add_to_snapshot(store, stashes->folder.get(), "logs/refs/stash", lines));
  std::string name = digest(lines, 32);
  if (const std::string path = snapshot_path(store, name); !renew(path)) TRY(replace_file(path, lines));
  return name;
}

std::string snapshot_path(const Store& store, std::string_view name) {
  return concat(store.folder, "/refs/", file_name(name));
}

}  // namespace gatesh::undo
