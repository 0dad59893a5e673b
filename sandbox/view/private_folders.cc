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

void mark_as_placeholder(int folder, const std::string& path) {
  const auto point = open_within(folder, std::string{file_name(path)}, O_PATH);
  if (const auto info = point ? entry_info("", point->get()) : std::nullopt; info && !S_ISLNK(info->st_mode))
    ::chmod(descriptor_path(point->get()).c_str(), info->st_mode | S_ISVTX);
}

std::string twin_of(const std::string& folder, const Walls& walls) {
  return is_within(folder, walls.home)
             ? walls.private_home + folder.substr(walls.home.size())
             : walls.private_surroundings + folder.substr(walls.surroundings.size());
}

std::string state_of(const std::string& folder) {
  const auto info = entry_info(folder);
  return info ? concat(info->st_ino, ' ', undo::nanoseconds_of(info->st_ctim), ' ') : "";
}

// The private folder in which a mount's target lies, and its path from there.
std::optional<std::pair<std::string, std::string>> private_place(const Walls& walls, const ViewPlan& plan,
                                                                 const std::string& target) {
  const Mount* holder = nullptr;
  for (const Mount& mount : plan.mounts)
    if (mount.target != target && is_within(target, mount.target)) holder = &mount;
  if (!holder || (holder->source != walls.private_home && holder->source != walls.private_tmp &&
                  (walls.surroundings.empty() || holder->target != walls.surroundings)))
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
    owner.shut_at_.clear();
    if (awaits_delivery || is_placeholder_entry(folder + path)) return;
    if (const auto link = undo::DirEntry::at(folder + path); link && link->holds(S_IFLNK))
      ::unlinkat(link->folder.get(), link->name.c_str(), 0);
    remove_if_empty(folder + path);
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
  const bool is_temporary = !made.empty() || temporaries_.contains(folder + path);
  if (purpose == Purpose::placeholder && is_temporary) mark_as_placeholder(parent.get(), path);
  // A stand-in that has been opened for a grant is shut again afterwards.
  if (purpose == Purpose::granted && (is_temporary || is_placeholder_entry(folder + path)))
    leases.push_back(lease(folder, path, above));
  else
    leases.insert(leases.end(), above.begin(), above.end());
  return {};
}

MountPointLease MountPoints::lease(const std::string& folder, const std::string& path,
                                   const std::vector<MountPointLease>& above) {
  std::shared_ptr<Temporary> held = temporaries_[folder + path].lock();
  if (!held) held.reset(new Temporary{*this, folder, path, above.empty() ? nullptr : above.front()});
  temporaries_[folder + path] = held;
  return held;
}

Status MountPoints::prepare_delivery(const std::string& granted, const std::string& folder,
                                     const std::string& path, std::vector<MountPointLease>& leases) {
  // The folders that the person has, so that the command makes just those that they lack.
  std::string_view existing = parent_path(path);
  for (std::string_view real = parent_path(granted); existing != "/" && !entry_info(std::string{real});
       real = parent_path(real))
    existing = parent_path(existing);
  TRY(prepare_entry(folder, std::string{existing}, true, Purpose::granted, leases));
  if (existing != "/") TRY(clear_way_to(folder, concat(existing, "/."), true));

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
  if (!walls.surroundings.empty()) TRY(make_folders(walls.private_surroundings));
  shut_corridors(walls, plan);
  plan.watched.insert(plan.watched.end(), {walls.private_home, walls.private_tmp});
  std::vector<MountPointLease> leases;
  for (const Mount& mount : plan.mounts) {
    const auto place = private_place(walls, plan, mount.target);
    if (!place || mount.kind == Mount::Kind::shut) continue;
    const bool is_persons = has(walls.related, mount.target) ||
                            (place->first != walls.private_tmp && !walls.is_tools_own(mount.target));
    const Purpose purpose = mount.is_granted ? Purpose::granted
                            : is_persons     ? Purpose::placeholder
                                             : Purpose::lasting;
    TRY(prepare_entry(place->first, place->second, mount.is_folder, purpose, leases));
    plan.watched.push_back(place->first + place->second);
  }
  for (const std::string& path : plan.deliveries)
    if (const auto place = private_place(walls, plan, path))
      TRY(prepare_delivery(path, place->first, place->second, leases));
  return leases;
}

Result<std::vector<MountPointLease>> MountPoints::prepare_links(const Walls& walls, const ViewPlan& plan) {
  const std::scoped_lock lock{mutex_};
  const std::string& home = walls.private_home;
  TRY(make_folders(home));
  std::vector<MountPointLease> leases;
  Strings linked;
  for (const Mount& mount : plan.mounts) {
    if (!is_within(mount.target, walls.home) || mount.target == walls.home ||
        walls.is_private(mount.target) || is_within_any(mount.target, linked))
      continue;
    const std::string path = concat('/', relative_to(mount.target, walls.home));
    if (mount.kind == Mount::Kind::stand_in && walls.is_tools_own(mount.target))
      TRY(write_private_file(home, path, mount.source));
    if (mount.kind != Mount::Kind::read && mount.kind != Mount::Kind::write) continue;
    const bool is_lasting = real_path(home + path) == mount.source && !temporaries_.contains(home + path);
    if (!walls.is_tools_own(mount.target) && !is_lasting) {
      std::vector<MountPointLease> above;
      TRY(prepare_entry(home, std::string{parent_path(path)}, true,
                        mount.is_granted ? Purpose::granted : Purpose::placeholder, above));
      if (mount.is_granted) leases.push_back(lease(home, path, above));
    }
    TRY(write_private_link(home, path, mount.source));
    linked.push_back(mount.target);
  }
  return leases;
}

void MountPoints::shut_corridors(const Walls& walls, const ViewPlan& plan) {
  const std::scoped_lock lock{mutex_};
  for (const std::string& folder : plan.corridors) {
    const std::string twin = twin_of(folder, walls);
    const std::string state = state_of(folder);
    if (shut_at_[twin] == state + state_of(twin)) continue;
    const auto is_in_use = [&](const std::string& path) {
      const std::string theirs = join_path(folder, file_name(path));
      return temporaries_.contains(path) || has(plan.corridors, theirs);
    };
    listings_.overlook([&] { shut_corridor(folder, twin, walls, is_in_use, listings_); });
    shut_at_[twin] = state + state_of(twin);
  }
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
