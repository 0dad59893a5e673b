// Mounts by descriptor, so that a symlink swapped in after a check redirects nothing.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <utility>

#include "base/fd.h"
#include "base/result.h"

namespace gatesh::sandbox {

enum class Access { read, write, devices };

// Opens a path of any length, absolute or not, from `root`. A symlink on the way is an error; one at the end
// is itself opened.
Result<UniqueFd> open_within(int root, const std::string& path, int flags);

// Likewise, from this process's root.
Result<UniqueFd> open_exactly(const std::string& path);

// A regular file's contents, by a path with no symlink in it. For files that commands can write.
Result<std::string> read_within(int root, const std::string& path, size_t limit = 16 << 20);

// A detached copy of a file or folder and the mounts below it. `id_mapping` is a user namespace, or -1.
Result<UniqueFd> copy_tree(int source, Access access, int id_mapping = -1);
// Likewise, with the mounts' flags left as they are. An empty path is `folder` itself.
Result<UniqueFd> copy_tree_as_is(int folder, const std::string& path);

// A flag has a null value.
using FilesystemOptions = std::initializer_list<std::pair<const char*, const char*>>;
Result<UniqueFd> new_filesystem(const char* type, FilesystemOptions options = {});

enum class EntryKind { folder, file };

// Makes what is missing of a path under `root`, and opens it. `first_made` gets the outermost new entry.
Result<UniqueFd> make_mount_point(int root, const std::string& path, EntryKind kind,
                                  std::string* first_made = nullptr);

Status attach(int tree, int mount_point);

// Makes the mount point too, as a file or a folder to suit the tree.
Status attach_within(int root, const std::string& path, int tree);

enum class Depth { this_mount, all_below };
Status make_read_only(int mount, Depth depth = Depth::this_mount);

// Makes the attached mount this process's root, and lets go of everything else.
Status enter_root(int root);

}  // namespace gatesh::sandbox
