#include "sandbox/view/delivery.h"

#include <array>
#include <cstdio>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/kernel/mounts.h"
#include "sandbox/undo/contents.h"
#include "sandbox/undo/dir_entry.h"
#include "sandbox/view/private_folders.h"

namespace gatesh::sandbox {
namespace {

using undo::DirEntry;

// `made` gets the folders that were missing, outermost first.
Result<DirEntry> reach_persons_path(const Walls& walls, const std::string& path, Strings& made) {
  if (auto entry = DirEntry::at(path); entry || entry.error().code != ENOENT) return entry;
  TRY_ASSIGN(const DirEntry above, reach_persons_path(walls, std::string{parent_path(path)}, made));
  TRY(checked(::mkdirat(above.folder.get(), above.name.c_str(), 0700), above.path));
  if (const auto twin = undo::look_at(walls.outside_path(above.path)))
    std::ignore = ::fchmodat(above.folder.get(), above.name.c_str(), (twin->st_mode & 0755) | 0700, 0);
  made.push_back(above.path);
  return DirEntry::at(path);
}

// A job may still have its hands on the source, so each file is opened as the very one that was looked at.
Status copy_entry(const std::string& from, const std::string& to, int levels_left) {
  TRY_ASSIGN(const DirEntry source, DirEntry::at(from));
  TRY_ASSIGN(const DirEntry target, DirEntry::at(to));
  const int folder = target.folder.get();
  if (const auto text = read_link(source.name, source.folder.get()))
    return checked(::symlinkat(text->c_str(), folder, target.name.c_str()), to);
  const bool is_folder = source.holds(S_IFDIR);
  if (!is_folder && !source.holds(S_IFREG)) return {};  // a socket or FIFO holds nothing
  if (levels_left == 0) return system_error(to, ELOOP);

  TRY_ASSIGN(const UniqueFd original, source.open(O_RDONLY));
  if (is_folder) TRY(checked(::mkdirat(folder, target.name.c_str(), 0700), to));
  TRY_ASSIGN(
      const UniqueFd copy,
      open_within(folder, target.name, is_folder ? O_RDONLY | O_DIRECTORY : O_WRONLY | O_CREAT | O_EXCL));
  if (is_folder) {
    TRY_ASSIGN(const Strings names, list_folder(".", original.get()));
    for (const std::string& name : names)
      TRY(copy_entry(join_path(from, name), join_path(to, name), levels_left - 1));
  } else {
    TRY(undo::copy_contents(original.get(), copy.get()));
  }
  ::futimens(copy.get(), std::array{source.info->st_atim, source.info->st_mtim}.data());
  return checked(::fchmod(copy.get(), source.info->st_mode & 0777), to);
}

}  // namespace

Status deliver(const Walls& walls, const std::string& path) {
  constexpr int kDeepestCopy = 200;
  const auto made = DirEntry::at(walls.outside_path(path));
  if (!made || !made->info) return {};
  Strings new_folders;
  TRY_ASSIGN(const DirEntry place, reach_persons_path(walls, path, new_folders));
  if (::renameat2(made->folder.get(), made->name.c_str(), place.folder.get(), place.name.c_str(),
                  RENAME_NOREPLACE) != 0) {
    // The state folder is on another filesystem.
    if (errno != EXDEV) return system_error(path);
    TRY(copy_entry(made->path, path, kDeepestCopy));
    TRY(remove_tree(made->name, made->folder.get()));
  }
  for (; !new_folders.empty(); new_folders.pop_back())
    remove_if_empty(walls.outside_path(new_folders.back()));
  return {};
}

}  // namespace gatesh::sandbox
