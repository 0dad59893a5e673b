#include "sandbox/view/layers.h"

#include <sys/file.h>

#include <set>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/kernel/mounts.h"

namespace gatesh::sandbox {
namespace {

// The sandbox of another build of gatesh may still be running on the same folder.
Result<UniqueFd> claim_layers(const std::string& stage) {
  const std::string path = concat(parent_path(stage), "/layers");
  TRY(make_folders(path));
  TRY_ASSIGN(UniqueFd folder, open_file(path, O_RDONLY | O_DIRECTORY));
  TRY(checked(::flock(folder.get(), LOCK_EX | LOCK_NB), path));
  return folder;
}

// `own_cache` is the private home's, which worktrees share and which may be warm from before.
Status mount_layer(const std::string& stage, int layers, const Mount& mount, const std::string& own_cache) {
  const std::string name = concat('/', file_name(layer_in(stage, mount)));
  TRY_ASSIGN(const UniqueFd changes, make_mount_point(layers, name, EntryKind::folder));
  TRY_ASSIGN(const UniqueFd work, make_mount_point(layers, name + ".work", EntryKind::folder));
  TRY_ASSIGN(const UniqueFd own, open_exactly(own_cache));
  TRY_ASSIGN(const UniqueFd persons, open_exactly(mount.source));
  const std::string below = concat(descriptor_path(own.get()), ':', descriptor_path(persons.get()));
  TRY_ASSIGN(const UniqueFd layer,
             new_filesystem("overlay", {{"lowerdir", below.c_str()},
                                        {"upperdir", descriptor_path(changes.get()).c_str()},
                                        {"workdir", descriptor_path(work.get()).c_str()},
                                        {"userxattr", nullptr}}));
  TRY_ASSIGN(const UniqueFd place, open_exactly(stage));
  return attach_within(place.get(), "/layers" + name, layer.get());
}

}  // namespace

std::string layer_in(const std::string& stage, const Mount& mount) {
  return concat(stage, "/layers/", digest(concat(mount.target, '\0', mount.source), 16));
}

void mount_layers(const std::string& stage, std::span<const Mount> mounts) {
  static std::set<std::string> tried;
  for (const Mount& mount : mounts) {
    if (mount.kind != Mount::Kind::layer || !tried.insert(layer_in(stage, mount)).second) continue;
    static const Result<UniqueFd> layers = claim_layers(stage);
    const Mount* home = nullptr;
    for (const Mount& other : mounts)
      if (other.kind == Mount::Kind::write && is_within(mount.target, other.target)) home = &other;
    if (layers && home)
      std::ignore =
          mount_layer(stage, layers->get(), mount, home->source + mount.target.substr(home->target.size()));
  }
}

}  // namespace gatesh::sandbox
