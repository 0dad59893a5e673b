// The paths beyond the walls that a command needs once it is approved.
#include "classifier/claims/claims.h"

#include <algorithm>

#include "base/files.h"
#include "base/grant.h"
#include "base/paths.h"

namespace gatesh::claims {
namespace {

using namespace review;

bool needs_opening_to_read(const std::string& path, const Inquiry& inquiry) {
  const Walls& walls = inquiry.walls();
  const bool is_open = is_within(path, walls.workspace) || is_within_any(path, walls.write) ||
                       (is_within_any(path, walls.read) && !is_within_any(path, walls.hidden));
  if (is_open || !zones::can_be_opened(path, walls) || any_covers(walls.unreadable, path)) return false;
  const auto info = target_info(path);
  return info && (S_ISREG(info->st_mode) || S_ISDIR(info->st_mode));
}

bool needs_opening_to_write(const std::string& path, const Inquiry& inquiry) {
  const Walls& walls = inquiry.walls();
  if (any_covers(walls.unwritable, path)) return false;
  if (inquiry.zone_of(path) == Zone::workspace) return walls.is_protected(path);
  return zones::can_be_opened(path, walls) && !is_only_in_sandbox(path, walls);
}

// Such as `.git`, which the sandbox holds in place for the sake of the hooks in it.
bool removes_protected_paths(const Effect& effect, const Walls& walls) {
  const std::string& path = effect.target;
  return effect.kind == Kind::remove && walls.is_in_workspace(path) && path != walls.top_of(path) &&
         !any_covers(walls.unwritable, path) &&
         std::ranges::any_of(walls.protect,
                             [&path](const PathPattern& one) { return one.passes_through(path); });
}

// The file that `git config` changes, for a setting that the walls would refuse. Empty for any other effect.
std::string git_settings_changed_by(const Effect& effect, Inquiry& inquiry) {
  if (effect.harm != effects::Harm::persistence || effect.invocation < 0 || is_local_file(effect)) return {};
  const Invocation& call = inquiry.call_of(effect);
  if (!is_git(call, {"config"}) || call.place != Place::local || effect.git.folder.empty()) return {};
  const evidence::Repository* repository = inquiry.repositories().containing(effect.git.folder);
  return repository ? repository->folders().common + "/config" : "";
}

// A gap in a grant stands for part of one new name. For `~/exports/…`, which may be any file in that folder
// or below it, an approval has to open the folder.
std::string folder_for_gap(const std::string& path, const Walls& walls) {
  const size_t gap = path.find(kGap);
  if (gap == std::string::npos || walls.is_in_workspace(path)) return path;
  const std::string named = path.substr(0, path.find('/', gap));
  const std::string folder{parent_path(named)};
  const bool is_ordinary = zones::can_be_opened(folder, walls) && !is_within_any(folder, walls.hidden) &&
                           !zones::is_credential_path(folder, walls) &&
                           !zones::holds_credential_stores(folder, walls);
  return is_ordinary && (named != path || file_name(path) == kGap) ? folder : named;
}

// Keeps the outermost of nested paths, and only those that no symlink leads away from.
void keep_outermost(Strings& paths) {
  std::erase_if(paths, [](const std::string& path) { return real_path(path) != path; });
  std::ranges::sort(paths, {}, [](const std::string& path) { return path + '/'; });
  Strings kept;
  for (std::string& path : paths)
    if (kept.empty() || !is_within(path, kept.back())) kept.push_back(std::move(path));
  paths = std::move(kept);
}

}  // namespace

Claims claim_paths(Inquiry& inquiry, std::span<const Effect* const> contested) {
  const Walls& walls = inquiry.walls();
  Claims claims;
  for (const Effect* effect : contested) {
    const evidence::Repository* repository =
        changes_repository(*effect) ? inquiry.repository_of(*effect) : nullptr;
    if (repository && needs_opening_to_write(repository->top(), inquiry))
      claims.write.push_back(repository->top());
    if (const std::string file = git_settings_changed_by(*effect, inquiry);
        !file.empty() && !any_covers(walls.unwritable, file))
      claims.write.push_back(file);
    if (!is_local_file(*effect)) continue;
    const std::string neighbour = new_neighbour_of(*effect, inquiry);
    if (changes_file(*effect) &&
        (needs_opening_to_write(effect->target, inquiry) || removes_protected_paths(*effect, walls)))
      claims.write.push_back(neighbour.empty() ? folder_for_gap(effect->target, walls) : neighbour);
    if (!changes_file(*effect) && needs_opening_to_read(effect->target, inquiry))
      claims.read.push_back(effect->target);
  }

  const auto open_if_ordinary = [&](const std::string& path) {
    if (needs_opening_to_read(path, inquiry) && !zones::is_sensitive(path, walls))
      claims.read.push_back(path);
  };
  for (const Effect& effect : inquiry.analysis().effects) {
    if (effect.kind == Kind::read && is_local_file(effect)) open_if_ordinary(effect.target);
    // The walls hold it in place, and a grant lets it be removed or replaced.
    if (changes_file(effect) && has(walls.made, effect.target) &&
        (effect.kind == Kind::remove || !is_folder(effect.target)))
      claims.write.push_back(effect.target);
  }
  for (const Invocation& call : inquiry.analysis().invocations) {
    if (call.place != Place::local) continue;
    if (!call.script.empty()) open_if_ordinary(call.script);
    if (call.folder.empty() || !needs_opening_to_read(call.folder, inquiry)) continue;
    const evidence::Repository* repository =
        call.program == "git" ? inquiry.repositories().containing(call.folder) : nullptr;
    open_if_ordinary(call.folder);
    if (repository) open_if_ordinary(repository->top());
  }

  keep_outermost(claims.write);
  keep_outermost(claims.read);
  std::erase_if(claims.read,
                [&claims](const std::string& path) { return is_within_any(path, claims.write); });
  return claims;
}

}  // namespace gatesh::claims
