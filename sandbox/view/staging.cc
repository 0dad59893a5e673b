#include "sandbox/view/staging.h"

#include <cstdio>
#include <cstdlib>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/undo/dir_entry.h"

namespace gatesh::sandbox {

Result<StagedPath> StagedPath::prepare(const std::string& granted) {
  TRY(make_folders(std::string{parent_path(granted)}, 0755));
  std::string folder = join_path(parent_path(granted), ".gatesh-new-XXXXXX");
  if (!::mkdtemp(folder.data())) return system_error(parent_path(granted));
  StagedPath staged{granted, std::move(folder)};
  TRY(checked(::mkdir(staged.waiting(true).c_str(), 0700), granted));
  TRY(open_file(staged.waiting(false), O_WRONLY | O_CREAT | O_EXCL));
  return staged;
}

StagedPath::StagedPath(StagedPath&& other) noexcept
    : granted_{std::move(other.granted_)}, folder_{std::exchange(other.folder_, {})} {}

Status StagedPath::put_at(const std::string& path, bool is_folder, mode_t mode) const {
  TRY_ASSIGN(const undo::DirEntry source, undo::DirEntry::at(waiting(is_folder)));
  TRY_ASSIGN(const undo::DirEntry place, undo::DirEntry::at(path));
  TRY_ASSIGN(const UniqueFd file, source.open(O_RDONLY));
  TRY(checked(::renameat2(source.folder.get(), source.name.c_str(), place.folder.get(), place.name.c_str(),
                          RENAME_NOREPLACE),
              path));
  return checked(::fchmod(file.get(), mode), path);
}

void StagedPath::clear() const {
  if (!folder_.empty()) std::ignore = remove_tree(folder_);
}

}  // namespace gatesh::sandbox
