#include "sandbox/view/build.h"

#include <sched.h>
#include <sys/mount.h>

#include <map>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/kernel/mounts.h"
#include "sandbox/view/layers.h"
#include "sandbox/view/shut_folders.h"

namespace gatesh::sandbox {
namespace {

Status show_path(int root, const std::string& target, const std::string& source, Access access) {
  TRY_ASSIGN(const UniqueFd place, open_exactly(source));
  TRY_ASSIGN(const UniqueFd tree, copy_tree(place.get(), access));
  return attach_within(root, target, tree.get());
}

Result<UniqueFd> mount_new(int root, const std::string& target, const char* type, FilesystemOptions options) {
  TRY_ASSIGN(UniqueFd mount, new_filesystem(type, options));
  TRY(attach_within(root, target, mount.get()));
  return mount;
}

Status show_as_is(int root, const std::string& target, const std::string& source) {
  TRY_ASSIGN(const UniqueFd tree, copy_tree_as_is(AT_FDCWD, source));
  return attach_within(root, target, tree.get());
}

Status mount_devices(int stage, const Strings& extra) {
  TRY_ASSIGN(const UniqueFd dev, mount_new(stage, "/dev", "tmpfs", {{"mode", "755"}}));
  TRY_ASSIGN(const Strings names, list_folder("/dev"));
  for (const std::string& name : names) {
    if (is_usual_device(name, extra))
      TRY(show_path(dev.get(), "/" + name, real_path("/dev/" + name), Access::devices));
  }
  TRY(mount_new(dev.get(), "/pts", "devpts", {{"ptmxmode", "666"}, {"mode", "620"}}));
  TRY(mount_new(dev.get(), "/shm", "tmpfs", {{"mode", "1777"}, {"size", "25%"}}));
  constexpr std::pair<const char*, const char*> kLinks[] = {{"ptmx", "pts/ptmx"},
                                                            {"fd", "/proc/self/fd"},
                                                            {"stdin", "/proc/self/fd/0"},
                                                            {"stdout", "/proc/self/fd/1"},
                                                            {"stderr", "/proc/self/fd/2"}};
  for (const auto& [name, target] : kLinks) TRY(checked(::symlinkat(target, dev.get(), name), name));
  return make_read_only(dev.get());
}

// A socket cannot be opened, but EACCES needs mode 000 too. The folder is likewise shut and empty.
Status make_masks(int stage) {
  TRY(checked(::mkdirat(stage, "masked-folder", 0), "mkdir"));
  return checked(::mknodat(stage, "masked-file", S_IFSOCK, 0), "mknod");
}

Status mount_processes(const std::string& stage_path, int stage) {
  TRY_ASSIGN(const UniqueFd proc, mount_new(stage, "/proc", "proc", {}));
  if (::geteuid() != 0) return {};
  // These ask only for uid 0, not for a capability.
  for (const char* name :
       {"/sys", "/sysrq-trigger", "/irq", "/bus", "/fs", "/acpi", "/scsi", "/dynamic_debug"})
    if (const std::string path = concat(stage_path, "/proc", name); entry_info(path))
      TRY(show_path(proc.get(), name, path, Access::read));
  for (const char* name : {"/kpageflags", "/kpagecount", "/kpagecgroup", "/slabinfo", "/timer_list",
                           "/vmallocinfo", "/pagetypeinfo", "/keys"})
    if (entry_info(concat(stage_path, "/proc", name)))
      TRY(show_path(proc.get(), name, stage_path + "/masked-file", Access::read));
  return {};
}

class ViewBuilder {
 public:
  ViewBuilder(const std::string& stage, std::span<const UniqueFd> ready_trees)
      : stage_{stage}, ready_trees_{ready_trees} {}

  Status build(std::span<const Mount> mounts) {
    TRY_ASSIGN(const UniqueFd stage, open_exactly(stage_));
    TRY_ASSIGN(stand_ins_, mount_new(stage.get(), "/stand-ins", "tmpfs", {}));
    TRY_ASSIGN(root_, mount_new(stage.get(), "/root", "tmpfs", {{"mode", "755"}}));
    TRY(show_as_is(root_.get(), "/dev", stage_ + "/dev"));
    TRY_ASSIGN(holding_place_, make_mount_point(root_.get(), "/proc/held", EntryKind::folder));
    TRY(show_as_is(root_.get(), "/proc", stage_ + "/proc"));
    TRY(make_mount_point(root_.get(), "/run", EntryKind::folder));
    for (const Mount& mount : mounts)
      if (const Status added = add(mount); !added)
        return Error{
            .cause = concat("cannot set up ", mount.target, " in the sandbox: ", added.error().cause),
            .code = added.error().code};
    TRY_ASSIGN(const UniqueFd lid, new_filesystem("tmpfs"));
    TRY(attach(lid.get(), holding_place_.get()));
    for (const UniqueFd& folder : empty_folders_) TRY(make_read_only(folder.get()));
    TRY(make_read_only(root_.get()));
    return enter_root(root_.get());
  }

 private:
  // A folder above a mount point can be renamed, and the mount goes along: its path could then be filled
  // afresh, and its files changed under names that no check knows. A folder that is itself a mount point
  // anywhere in the namespace cannot. So such folders are mounted on one another, in a place that /proc
  // covers. Mounted at their own paths, they would make renames and hard links across them fail.
  Status hold_folders_above(const Mount& mount) {
    Strings folders;
    auto holder = is_writable_.end();
    for (std::string_view path = parent_path(mount.target); path != "/"; path = parent_path(path)) {
      if (holder = is_writable_.find(path); holder != is_writable_.end()) break;
      folders.emplace_back(path);
    }
    is_writable_[mount.target] = mount.kind == Mount::Kind::write || mount.kind == Mount::Kind::pin;
    if (holder == is_writable_.end() || !holder->second) return {};
    for (const std::string& path : folders) {
      is_writable_[path] = true;
      // What cannot be reached from here gets no mount below it either.
      const auto folder = open_within(root_.get(), path, O_PATH | O_DIRECTORY);
      if (!folder) continue;
      TRY_ASSIGN(const UniqueFd tree, copy_tree(folder->get(), Access::read));
      TRY(attach(tree.get(), holding_place_.get()));
    }
    return {};
  }

  Status add(const Mount& mount) {
    if (mount.kind != Mount::Kind::shut) TRY(hold_folders_above(mount));
    switch (mount.kind) {
      case Mount::Kind::read:
        if (mount.source.empty()) return attach_within(root_.get(), mount.target, take_ready_tree());
        return show_path(root_.get(), mount.target, mount.source, Access::read);
      case Mount::Kind::write: return show_path(root_.get(), mount.target, mount.source, Access::write);
      case Mount::Kind::pin: return remount(mount.target, Access::write);
      case Mount::Kind::freeze: return remount(mount.target, Access::read);
      case Mount::Kind::mask: return mask(mount);
      case Mount::Kind::empty: return add_empty_folder(mount.target);
      case Mount::Kind::symlink:
        return checked(::symlinkat(mount.source.c_str(), root_.get(), mount.target.c_str() + 1), "symlink");
      case Mount::Kind::stand_in: return add_stand_in(mount);
      case Mount::Kind::shut: return add_shut_entry(mount);
      case Mount::Kind::layer:
        if (!entry_info(layer_in(stage_, mount))) return {};
        return show_path(root_.get(), mount.target, layer_in(stage_, mount), Access::write);
    }
    return {};
  }

  int take_ready_tree() { return ready_trees_[trees_taken_++].get(); }

  Status remount(const std::string& target, Access access) {
    TRY_ASSIGN(const UniqueFd place, open_within(root_.get(), target, O_PATH));
    TRY_ASSIGN(const UniqueFd tree, copy_tree(place.get(), access));
    return attach(tree.get(), place.get());
  }

  Status mask(const Mount& mount) {
    // What cannot be reached from here needs no mask.
    if (const auto place = open_within(root_.get(), mount.target, O_PATH); !place)
      return place.error().code == EACCES || place.error().code == ENOENT ? Status{} : place.error();
    return show_path(root_.get(), mount.target,
                     stage_ + (mount.is_folder ? "/masked-folder" : "/masked-file"), Access::read);
  }

  Status add_empty_folder(const std::string& target) {
    TRY_ASSIGN(UniqueFd folder, mount_new(root_.get(), target, "tmpfs", {{"mode", "755"}}));
    empty_folders_.push_back(std::move(folder));
    return {};
  }

  Status add_shut_entry(const Mount& mount) {
    TRY_ASSIGN(const UniqueFd folder,
               make_mount_point(root_.get(), std::string{parent_path(mount.target)}, EntryKind::folder));
    const std::string name{file_name(mount.target)};
    std::ignore = mount.is_folder ? ::mkdirat(folder.get(), name.c_str(), kShutFolderMode)
                                  : ::mknodat(folder.get(), name.c_str(), S_IFREG | kShutFileMode, 0);
    return {};
  }

  Status add_stand_in(const Mount& mount) {
    const std::string name = std::to_string(stand_ins_made_++);
    TRY_ASSIGN(const UniqueFd file, open_file(name, O_WRONLY | O_CREAT, 0644, stand_ins_.get()));
    TRY(write_all(file.get(), mount.source));
    TRY_ASSIGN(const UniqueFd tree, copy_tree(file.get(), Access::read));
    return attach_within(root_.get(), mount.target, tree.get());
  }

  const std::string& stage_;
  std::span<const UniqueFd> ready_trees_;
  size_t trees_taken_ = 0;
  size_t stand_ins_made_ = 0;
  UniqueFd root_;
  UniqueFd stand_ins_;
  UniqueFd holding_place_;
  std::map<std::string, bool, std::less<>> is_writable_;  // for each mount point and held folder
  std::vector<UniqueFd> empty_folders_;
};

}  // namespace

Status mount_shared_parts(const std::string& stage, const Strings& devices) {
  // Private rather than slave, so that what the machine mounts later stays out too.
  TRY(checked(::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "cannot make mounts private"));
  TRY_ASSIGN(const UniqueFd place, open_exactly(stage));
  TRY_ASSIGN(const UniqueFd shared, new_filesystem("tmpfs", {{"mode", "700"}}));
  TRY(attach(shared.get(), place.get()));
  TRY(make_masks(shared.get()));
  TRY(mount_devices(shared.get(), devices));
  return mount_processes(stage, shared.get());
}

Status enter_view(const std::string& stage, std::span<const Mount> mounts,
                  std::span<const UniqueFd> ready_trees) {
  TRY(checked(::unshare(CLONE_NEWNS), "cannot create a mount namespace"));
  return ViewBuilder{stage, ready_trees}.build(mounts);
}

}  // namespace gatesh::sandbox
