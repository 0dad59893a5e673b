#include "sandbox/view/private_folders.h"

#include <cstdio>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/kernel/mounts.h"
#include "sandbox/undo/dir_entry.h"

namespace gatesh::sandbox {
namespace {

bool move_aside(int folder, const std::string& name, const struct stat& info) {
  return ::renameat(folder, name.c_str(), folder,
                    concat(name.substr(0, 200), ".moved-", info.st_ino).c_str()) == 0;
}

// Opens the folder that holds `path`. Whatever a command left in the way is renamed, not removed.
Result<UniqueFd> clear_way_to(const std::string& private_folder, const std::string& path, bool is_folder) {
  TRY_ASSIGN(UniqueFd folder, open_exactly(private_folder));
  const auto names = split(path, '/');
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string name{names[i]};
    const bool is_last = i + 1 == names.size();
    ::chmod(descriptor_path(folder.get()).c_str(), 0700 | entry_info("", folder.get())->st_mode);
    const auto info = entry_info(name, folder.get());
    if (info && (info->st_mode & S_IFMT) != (is_folder || !is_last ? S_IFDIR : S_IFREG))
      move_aside(folder.get(), name, *info);
    if (is_last) break;
    TRY_ASSIGN(folder, make_mount_point(folder.get(), "/" + name, EntryKind::folder));
  }
  return folder;
}

void mark_as_related(int folder, const std::string& path) {
  const auto point = open_within(folder, std::string{file_name(path)}, O_PATH);
  if (const auto info = point ? entry_info("", point->get()) : std::nullopt; info && !S_ISLNK(info->st_mode))
    ::chmod(descriptor_path(point->get()).c_str(), info->st_mode | S_ISVTX);
}

// Only once the person's path has gone: until then the sandbox of another worktree may have a mount there.
void remove_stale_mount_points(const Walls& walls, const std::string& folder, int depth = 0) {
  const std::string twin = walls.private_home + folder.substr(walls.home.size());
  if (depth > 16 || real_path(twin) != twin) return;
  for (const std::string& name : list_folder(twin).value_or({})) {
    const std::string path = join_path(folder, name);
    const bool is_point = is_related_mount_point(join_path(twin, name));
    if (is_point || is_within(parent_path(walls.workspace), path))
      remove_stale_mount_points(walls, path, depth + 1);
    if (is_point && !entry_info(path)) remove_if_empty(join_path(twin, name));
  }
}

// The private folder in which a mount's target lies, and its path from there.
std::optional<std::pair<std::string, std::string>> private_place(const Walls& walls, const ViewPlan& plan,
                                                                 const std::string& target) {
  const Mount* holder = nullptr;
  for (const Mount& mount : plan.mounts)
    if (mount.target != target && is_within(target, mount.target)) holder = &mount;
  if (!holder || (holder->source != walls.private_home && holder->source != walls.private_tmp))
    return std::nullopt;
  return std::pair{holder->source, target.substr(holder->target.size())};
}

}  // namespace

struct MountPoints::Temporary {
  MountPoints& owner;
  std::string folder;
  std::string path;
  MountPointLease parent;
  bool awaits_delivery = false;

  ~Temporary() {
    const std::scoped_lock lock{owner.mutex_};
    if (!owner.temporaries_[folder + path].expired()) return;
    owner.temporaries_.erase(folder + path);
    if (!awaits_delivery && !is_related_mount_point(folder + path)) remove_if_empty(folder + path);
  }
};

Status MountPoints::prepare_entry(const std::string& folder, const std::string& path, bool is_folder,
                                  Purpose purpose, std::vector<MountPointLease>& leases) {
  if (path == "/") return {};
  std::vector<MountPointLease> above;
  TRY(prepare_entry(folder, std::string{parent_path(path)}, true, purpose, above));
  TRY_ASSIGN(const UniqueFd parent, clear_way_to(folder, path, is_folder));
  std::string made;
  TRY(make_mount_point(parent.get(), concat('/', file_name(path)),
                       is_folder ? EntryKind::folder : EntryKind::file, &made));
  // Or it could pass for a leftover, and be tidied away from under its mount.
  ::utimensat(parent.get(), std::string{file_name(path)}.c_str(), nullptr, AT_SYMLINK_NOFOLLOW);
  const auto known = temporaries_.find(folder + path);
  if (purpose == Purpose::related && (!made.empty() || known != temporaries_.end()))
    mark_as_related(parent.get(), path);
  if (purpose != Purpose::granted || (made.empty() && known == temporaries_.end())) {
    leases.insert(leases.end(), above.begin(), above.end());
    return {};
  }
  std::shared_ptr<Temporary> lease = known == temporaries_.end() ? nullptr : known->second.lock();
  if (!lease) lease.reset(new Temporary{*this, folder, path, above.empty() ? nullptr : above.front()});
  temporaries_[folder + path] = lease;
  leases.push_back(std::move(lease));
  return {};
}

Status MountPoints::prepare_delivery(const std::string& granted, const std::string& folder,
                                     const std::string& path, std::vector<MountPointLease>& leases) {
  // The folders that the person has, so that the command makes just those that they lack.
  std::string_view existing = parent_path(path);
  for (std::string_view real = parent_path(granted); existing != "/" && !entry_info(std::string{real});
       real = parent_path(real))
    existing = parent_path(existing);
  TRY(prepare_entry(folder, std::string{existing}, true, Purpose::granted, leases));

  std::shared_ptr<Temporary> lease = temporaries_[folder + path].lock();
  if (!lease) {
    // Left by a command that had no grant for it.
    if (const auto stale = undo::DirEntry::at(folder + path);
        stale && stale->info && !move_aside(stale->folder.get(), stale->name, *stale->info))
      return system_error(stale->path);
    lease.reset(new Temporary{*this, folder, path, nullptr, true});
    temporaries_[folder + path] = lease;
  }
  leases.push_back(std::move(lease));
  return {};
}

Result<std::vector<MountPointLease>> MountPoints::prepare(const Walls& walls, ViewPlan& plan) {
  const std::scoped_lock lock{mutex_};
  TRY(make_folders(walls.private_home));
  TRY(make_folders(walls.private_tmp));
  remove_stale_mount_points(walls, walls.home);
  plan.watched.insert(plan.watched.end(), {walls.private_home, walls.private_tmp});
  std::vector<MountPointLease> leases;
  for (const Mount& mount : plan.mounts) {
    const auto place = private_place(walls, plan, mount.target);
    if (!place) continue;
    const Purpose purpose = has(walls.related, mount.target) ? Purpose::related
                            : mount.is_granted               ? Purpose::granted
                                                             : Purpose::lasting;
    TRY(prepare_entry(place->first, place->second, mount.is_folder, purpose, leases));
    plan.watched.push_back(place->first + place->second);
  }
  for (const std::string& path : plan.deliveries)
    if (const auto place = private_place(walls, plan, path))
      TRY(prepare_delivery(path, place->first, place->second, leases));
  return leases;
}

bool remove_if_empty(const std::string& path) {
  const auto entry = undo::DirEntry::at(path);
  if (!entry || !entry->info || (!entry->holds(S_IFDIR) && entry->info->st_size != 0)) return false;
  return ::unlinkat(entry->folder.get(), entry->name.c_str(), entry->holds(S_IFDIR) ? AT_REMOVEDIR : 0) == 0;
}

Status write_private_file(const std::string& private_folder, const std::string& path, std::string_view text) {
  TRY(make_folders(private_folder));
  TRY_ASSIGN(const UniqueFd folder, clear_way_to(private_folder, path, false));
  return replace_file(join_path(descriptor_path(folder.get()), file_name(path)), text, 0644);
}

Status write_private_link(const std::string& private_folder, const std::string& path,
                          const std::string& target) {
  if (read_link(private_folder + path) == target) return {};
  TRY_ASSIGN(const UniqueFd root, open_exactly(private_folder));
  const std::string name{file_name(path)};
  // The other tier leaves empty mount points, and an earlier grant may have left a link further up.
  if (const auto above = open_within(root.get(), std::string{parent_path(path)}, O_PATH)) {
    ::unlinkat(above->get(), name.c_str(), AT_REMOVEDIR);
  } else if (real_path(private_folder + path) == target) {
    return {};
  }
  TRY_ASSIGN(const UniqueFd folder, clear_way_to(private_folder, path, false));
  ::unlinkat(folder.get(), name.c_str(), 0);
  if (::symlinkat(target.c_str(), folder.get(), name.c_str()) != 0 && errno != EEXIST)
    return system_error(path);
  return {};
}

}  // namespace gatesh::sandbox
