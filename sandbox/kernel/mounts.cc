#include "sandbox/kernel/mounts.h"

#include <linux/openat2.h>
#include <sys/mount.h>
#include <sys/syscall.h>

// After <sys/mount.h>, which before glibc 2.36 clashes with it, and has none of the newer mount calls.
#include <linux/mount.h>

#include <climits>

#include "base/files.h"
#include "base/paths.h"

namespace gatesh::sandbox {

Result<UniqueFd> open_within(int root, const std::string& path, int flags) {
  // The kernel takes no more than PATH_MAX at once.
  if (const size_t cut = path.size() < PATH_MAX ? 0 : path.rfind('/', PATH_MAX - 1);
      cut != 0 && cut != std::string::npos) {
    TRY_ASSIGN(const UniqueFd above, open_within(root, path.substr(0, cut), O_PATH | O_DIRECTORY));
    return open_within(above.get(), path.substr(cut + 1), flags);
  }
  const open_how how{.flags = static_cast<uint64_t>(flags | O_CLOEXEC | O_NOFOLLOW),
                     .mode = flags & O_CREAT ? 0600U : 0U,
                     .resolve = RESOLVE_NO_SYMLINKS | (root == AT_FDCWD ? 0U : RESOLVE_IN_ROOT)};
  UniqueFd fd{::syscall(SYS_openat2, root, path.c_str(), &how, sizeof how)};
  if (!fd) return system_error(path);
  return fd;
}

Result<UniqueFd> open_exactly(const std::string& path) { return open_within(AT_FDCWD, path, O_PATH); }

Result<std::string> read_within(int root, const std::string& path, size_t limit) {
  TRY_ASSIGN(const UniqueFd place, open_within(root, path, O_PATH));
  const auto info = entry_info("", place.get());
  if (!info || !S_ISREG(info->st_mode)) return system_error(path, EINVAL);
  return read_file(descriptor_path(place.get()), limit);
}

Result<UniqueFd> copy_tree_as_is(int folder, const std::string& path) {
  UniqueFd tree{::syscall(SYS_open_tree, folder, path.c_str(),
                          OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_EMPTY_PATH | AT_RECURSIVE)};
  if (!tree) return system_error(path.empty() ? "open_tree" : path);
  return tree;
}

Result<UniqueFd> copy_tree(int source, Access access, int id_mapping) {
  TRY_ASSIGN(UniqueFd tree, copy_tree_as_is(source, ""));
  // A device on a read-only mount can still be written; only its mode and owner are then safe.
  mount_attr attributes{.attr_set = MOUNT_ATTR_NOSUID, .propagation = MS_PRIVATE};
  if (access != Access::write) attributes.attr_set |= MOUNT_ATTR_RDONLY;
  if (access != Access::devices) attributes.attr_set |= MOUNT_ATTR_NODEV;
  if (id_mapping >= 0) {
    attributes.attr_set |= MOUNT_ATTR_IDMAP;
    attributes.userns_fd = id_mapping;
  }
  TRY(checked(::syscall(SYS_mount_setattr, tree.get(), "", AT_EMPTY_PATH | AT_RECURSIVE, &attributes,
                        sizeof attributes),
              "mount_setattr"));
  return tree;
}

Result<UniqueFd> new_filesystem(const char* type, FilesystemOptions options) {
  const std::string what = concat("cannot mount ", type);
  const UniqueFd context{::syscall(SYS_fsopen, type, FSOPEN_CLOEXEC)};
  TRY(checked(context.get(), what));
  for (const auto& [key, value] : options)
    TRY(checked(::syscall(SYS_fsconfig, context.get(), value ? FSCONFIG_SET_STRING : FSCONFIG_SET_FLAG, key,
                          value, 0),
                what));
  TRY(checked(::syscall(SYS_fsconfig, context.get(), FSCONFIG_CMD_CREATE, nullptr, nullptr, 0), what));
  const unsigned nodev = std::string_view{type} == "devpts" ? 0 : MOUNT_ATTR_NODEV;
  UniqueFd mount{::syscall(SYS_fsmount, context.get(), FSMOUNT_CLOEXEC, MOUNT_ATTR_NOSUID | nodev)};
  TRY(checked(mount.get(), what));
  return mount;
}

Result<UniqueFd> make_mount_point(int root, const std::string& path, EntryKind kind,
                                  std::string* first_made) {
  auto existing = open_within(root, path, O_PATH);
  if (existing || existing.error().code != ENOENT) return existing;
  TRY_ASSIGN(const UniqueFd parent,
             make_mount_point(root, std::string{parent_path(path)}, EntryKind::folder, first_made));
  const std::string name{file_name(path)};
  const int made = kind == EntryKind::folder ? ::mkdirat(parent.get(), name.c_str(), 0755)
                                             : ::mknodat(parent.get(), name.c_str(), S_IFREG, 0);
  if (made != 0 && errno != EEXIST) return system_error(path);
  if (made == 0 && first_made && first_made->empty()) *first_made = path;
  return open_within(root, path, O_PATH);
}

Status attach(int tree, int mount_point) {
  return checked(
      ::syscall(SYS_move_mount, tree, "", mount_point, "", MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH),
      "move_mount");
}

Status attach_within(int root, const std::string& path, int tree) {
  const auto info = entry_info("", tree);
  const EntryKind kind = info && S_ISDIR(info->st_mode) ? EntryKind::folder : EntryKind::file;
  TRY_ASSIGN(const UniqueFd point, make_mount_point(root, path, kind));
  return attach(tree, point.get());
}

Status make_read_only(int mount, Depth depth) {
  const int flags = AT_EMPTY_PATH | (depth == Depth::all_below ? AT_RECURSIVE : 0);
  mount_attr attributes{.attr_set = MOUNT_ATTR_RDONLY};
  return checked(::syscall(SYS_mount_setattr, mount, "", flags, &attributes, sizeof attributes),
                 "mount_setattr");
}

Status enter_root(int root) {
  // Pivoting onto itself stacks the old root on top, where it can be detached without a folder to hold it.
  TRY(checked(::fchdir(root), "fchdir"));
  TRY(checked(::syscall(SYS_pivot_root, ".", "."), "pivot_root"));
  TRY(checked(::umount2(".", MNT_DETACH), "cannot detach the old root"));
  return checked(::chdir("/"), "chdir");
}

}  // namespace gatesh::sandbox
