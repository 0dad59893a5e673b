#include "sandbox/view/unmounted.h"

#include "base/files.h"
#include "base/paths.h"

namespace gatesh::sandbox {
namespace {

// Rules only add, so a folder with something shut in it is opened entry by entry.
void open_around(const std::string& path, const Strings& shut, LandlockRules& rules) {
  if (is_within_any(path, shut) || read_link(path)) return;
  const auto is_below = [&path](const std::string& other) { return is_within(other, path); };
  if (std::ranges::none_of(shut, is_below)) return rules.read.push_back(path);
  rules.list.push_back(path);
  for (const std::string& name : list_folder(path).value_or({}))
    open_around(join_path(path, name), shut, rules);
}

// No stand-in can be shown for these. Without them, every look-up goes to the resolver just as it was
// written.
bool is_resolver_file(const Mount& mount) {
  return mount.kind == Mount::Kind::stand_in && is_one_of(file_name(mount.target), {"hosts", "resolv.conf"});
}

void open_devices(const Strings& extra, LandlockRules& rules) {
  for (const std::string& name : list_folder("/dev").value_or({})) {
    // Not /dev/pts, which holds the person's own terminals.
    if (is_usual_device(name, extra) || is_one_of(name, {"ptmx", "shm"}))
      if (std::string path = real_path("/dev/" + name); entry_info(path))
        rules.write.push_back(std::move(path));
  }
}

}  // namespace

Result<LandlockRules> rules_for(const std::vector<Mount>& mounts, const Walls& walls,
                                const Strings& devices) {
  // Landlock keeps the environment and memory of processes outside the domain unreadable.
  LandlockRules rules{.read = {"/proc"}, .confines_reading = true};
  Strings shut;
  for (const Mount& mount : mounts)
    if (mount.kind == Mount::Kind::mask || is_resolver_file(mount)) shut.push_back(real_path(mount.target));
  for (const Mount& mount : mounts) {
    if (mount.kind == Mount::Kind::read) open_around(mount.source, shut, rules);
    if (mount.kind != Mount::Kind::write) continue;
    for (const std::string& path : shut)
      if (is_within(path, mount.source) && !any_covers(walls.unreadable, path))
        return Error{.cause = concat("without user namespaces, ", path,
                                     " cannot be hidden in the writable folder ", mount.source),
                     .remedy = "choose a narrower folder with --workspace"};
    rules.write.push_back(mount.source);
  }
  open_devices(devices, rules);
  return rules;
}

std::string short_temporary_name(std::string_view key, int attempt) {
  return concat(real_path("/tmp"), "/gatesh-", digest(concat(key, attempt), 12));
}

Result<std::string> make_short_temporary_folder(std::string_view key) {
  // Another user may have taken a name first.
  for (int attempt = 0;; ++attempt) {
    const std::string path = short_temporary_name(key, attempt);
    const Status made = make_private_folder(path);
    if (made) return path;
    if (made.error().code != EEXIST || attempt == 100)
      return system_error("cannot make a folder in /tmp", made.error().code);
  }
}

}  // namespace gatesh::sandbox
