// The many system calls that open or change a file, as one plain value.
#pragma once

#include <string>

#include "sandbox/watch/listener.h"
#include "sandbox/watch/tracee.h"

namespace gatesh::sandbox {

enum class FileAction {
  read,
  write,  // opens for writing, perhaps making or emptying the file: see `open_flags`
  make,   // a symlink or special file
  make_folder,
  link,    // a new name for `from`
  rename,  // `from` takes the place of `path`
  swap,    // `from` and `path` change places
  remove,
  change_mode,
  overwrite,  // by way of a descriptor that may have been opened only to append
};

struct FileCall {
  FileAction action = FileAction::read;
  std::string path;  // see ResolvedPath
  std::string from;
  std::string link_text;  // of a new symlink
  int open_flags = 0;
  mode_t mode = 0;          // of a new file, or the new one
  int descriptor = -1;      // see ResolvedPath
  bool may_replace = true;  // false for RENAME_NOREPLACE
  bool removes_folder = false;
};

Result<FileCall> read_file_call(const Notification& notification, const Tracee& tracee);

// What the kernel would give a new file or folder.
[[nodiscard]] mode_t mode_made_by(const FileCall& call, const Tracee& tracee);

}  // namespace gatesh::sandbox
