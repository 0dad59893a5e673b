#include "sandbox/guard/granted_entries.h"

#include <sys/sendfile.h>

#include <cstdio>

#include "base/files.h"
#include "base/gate/zones.h"
#include "base/paths.h"
#include "sandbox/kernel/mounts.h"
#include "sandbox/kernel/namespaces.h"
#include "sandbox/undo/dir_entry.h"
#include "sandbox/view/delivery.h"

namespace gatesh::sandbox {
namespace {

using undo::DirEntry;

Status rename_exactly(const std::string& from, const std::string& to, unsigned flags) {
  TRY_ASSIGN(const DirEntry source, DirEntry::at(from));
  TRY_ASSIGN(const DirEntry target, DirEntry::at(to));
  return checked(
      ::renameat2(source.folder.get(), source.name.c_str(), target.folder.get(), target.name.c_str(), flags),
      to);
}

// Not with a name that would have asked, had the command spelled it out.
bool may_fill_gap(const std::string& path, const Walls& walls) {
  const auto leads_to = [&path](const std::string& programs) { return is_within(programs, path); };
  const auto is_special = [&walls](std::string_view one) {
    return zones::is_startup_path(one, walls) || zones::is_personal_path(one, walls);
  };
  return !entry_info(path) && (!is_special(path) || is_special(parent_path(path))) &&
         std::ranges::none_of(walls.read, leads_to);
}

}  // namespace

GrantedEntries::GrantedEntries(const View& view)
    : view_{view}, walls_{view.confinement.walls}, awaited_{view.plan.deliveries} {
  for (const std::string& path : view.confinement.grant.write)
    for (const Mount& mount : view.plan.mounts)
      if (mount.is_granted && mount.kind == Mount::Kind::write && mount.target == path)
        add_once(mounted_, path);
}

GrantedEntries::~GrantedEntries() {
  for (const std::string& path : moved_points_)
    if (has(mounted_, path)) remove_if_empty(walls_.outside_path(path));
}

bool GrantedEntries::holds(const std::string& path) const {
  const Grant& grant = view_.confinement.grant;
  const std::string opening = grant.opening_for(path);
  return !opening.empty() && (has(grant.write, opening) || has(mounted_, opening) || has(awaited_, opening) ||
                              may_fill_gap(opening, walls_));
}

bool GrantedEntries::admit(const FileCall& call, const std::string& path) {
  const Grant& grant = view_.confinement.grant;
  if (!walls_.replaces_folders) return false;
  if (holds(path)) {
    const std::string opening = grant.opening_for(path);
    if (!has(grant.write, opening) && !has(mounted_, opening)) add_once(awaited_, opening);
    return true;
  }
  if (has(drafts_, path)) return true;
  for (const std::string& granted : grant.write) {
    if (call.action == FileAction::make_folder && is_within(granted, path)) return true;
    if (call.action == FileAction::write && parent_path(granted) == parent_path(path) && !entry_info(path) &&
        (call.open_flags & O_EXCL || contains(file_name(path), file_name(granted)))) {
      drafts_.push_back(path);
      return true;
    }
  }
  return false;
}

std::optional<CallResponse> GrantedEntries::make_staged(const FileCall& call, const Tracee& tracee) {
  const auto is_for_it = [&call](const StagedPath& one) {
    return Grant{.write = {one.granted()}}.opening_for(call.path) == call.path;
  };
  const auto staged = std::ranges::find_if(view_.staged, is_for_it);
  const bool is_folder = call.action == FileAction::make_folder;
  if (staged == view_.staged.end() || entry_info(call.path) || !holds(call.path) || has(drafts_, call.from))
    return std::nullopt;
  // Told so, `mv` copies and then removes.
  if (!call.from.empty()) return CallResponse::refuse(EXDEV);
  if (!is_folder && call.link_text.empty() && !(call.open_flags & O_CREAT)) return std::nullopt;
  const auto make = [&]() -> Result<CallResponse> {
    TRY(tracee.confirm());
    if (!call.link_text.empty()) {
      TRY_ASSIGN(const DirEntry place, DirEntry::at(call.path));
      TRY(checked(::symlinkat(call.link_text.c_str(), place.folder.get(), place.name.c_str()), call.path));
      return CallResponse::done();
    }
    TRY_ASSIGN(UniqueFd file, open_within(AT_FDCWD, staged->waiting(is_folder),
                                          is_folder ? O_PATH : call.open_flags & (O_ACCMODE | O_APPEND)));
    TRY(staged->put_at(call.path, is_folder, mode_made_by(call, tracee)));
    made_.push_back(call.path);
    mounted_.push_back(call.path);
    return is_folder ? CallResponse::done()
                     : CallResponse::opened(std::move(file), call.open_flags & O_CLOEXEC);
  };
  auto made = make();
  return made ? *std::move(made)
              : CallResponse::refuse(made.error().code == ENOENT ? EACCES : made.error().code);
}

// Without namespaces a draft is among the person's files, so only those of SQLite and zip are made.
bool GrantedEntries::is_unmounted_draft(const FileCall& call) const {
  const std::string_view name = file_name(call.path);
  const auto is_for = [&](const std::string& granted) {
    return parent_path(granted) == parent_path(call.path) &&
           (call.path == granted + "-journal" ||
            (granted.ends_with(".zip") && name.starts_with("zi") && name.size() == 8));
  };
  return !walls_.replaces_folders && call.action == FileAction::write &&
         !is_within_any(call.path, walls_.write) &&
         std::ranges::any_of(view_.confinement.grant.write, is_for);
}

// Moved out when the command ends, a new path would vanish from under its background jobs.
std::optional<CallResponse> GrantedEntries::make_at_once(const FileCall& call, const Tracee& tracee) {
  const bool is_folder = call.action == FileAction::make_folder;
  if (!is_folder && !(call.open_flags & O_CREAT)) return std::nullopt;
  const std::string twin = walls_.outside_path(call.path);
  const bool is_draft = is_unmounted_draft(call);
  // Elsewhere, nothing would tidy the mount point away.
  if (!is_draft && !(walls_.replaces_folders && has(awaited_, call.path) && !entry_info(twin) &&
                     zones::is_place_for_new_neighbour(call.path, {.walls = walls_})))
    return std::nullopt;
  const mode_t mode = mode_made_by(call, tracee);
  const auto place = DirEntry::at(call.path);
  if (!place || !tracee.confirm()) return std::nullopt;
  const int folder = place->folder.get();
  if (is_folder && ::mkdirat(folder, place->name.c_str(), 0700) != 0) return std::nullopt;
  auto made = open_within(
      folder, place->name,
      is_folder ? O_RDONLY | O_DIRECTORY : (call.open_flags & (O_ACCMODE | O_APPEND)) | O_CREAT | O_EXCL);
  if (!made) return std::nullopt;
  ::fchmod(made->get(), mode);
  if (is_draft) {
    add_once(drafts_, call.path);
  } else {
    const auto point = DirEntry::at(twin);
    // The sticky bit marks a placeholder.
    const bool has_point =
        point &&
        (is_folder ? ::mkdirat(point->folder.get(), point->name.c_str(), S_ISVTX | 0700)
                   : ::mknodat(point->folder.get(), point->name.c_str(), S_IFREG | S_ISVTX | 0600, 0)) == 0;
    if (!has_point || !mount_for(tracee.thread(), view_.root.get(), call.path, made->get())) {
      if (has_point) remove_if_empty(twin);
      remove_if_empty(call.path);
      return std::nullopt;
    }
    std::erase(awaited_, call.path);
    made_.push_back(call.path);
  }
  mounted_.push_back(call.path);
  return is_folder ? CallResponse::done()
                   : CallResponse::opened(*std::move(made), call.open_flags & O_CLOEXEC);
}

std::optional<CallResponse> GrantedEntries::change(const FileCall& call, const Tracee& tracee) {
  if (auto made = make_staged(call, tracee)) return made;
  if (auto made = make_at_once(call, tracee)) return made;
  const bool renames = call.action == FileAction::rename;
  const bool moves = renames && has(mounted_, call.from);
  const bool removes = call.action == FileAction::remove && has(mounted_, call.path);
  const bool saves = renames && call.may_replace && has(mounted_, call.path) && walls_.is_private(call.from);
  if (!moves && !removes && !saves) return std::nullopt;
  Status done = tracee.confirm();
  if (done) done = moves ? move(call) : removes ? remove(call) : replace_contents(call);
  return done ? CallResponse::done() : CallResponse::refuse(done.error().code);
}

// A mount goes with its mount point, when that is removed or renamed from outside.
void GrantedEntries::take_from_view(const std::string& path) {
  if (!walls_.is_private(path)) return;
  if (!remove_if_empty(walls_.outside_path(path))) return;
  std::erase(mounted_, path);
  awaited_.push_back(path);
}

Status GrantedEntries::remove(const FileCall& call) {
  TRY_ASSIGN(const DirEntry entry, DirEntry::at(call.path));
  TRY(checked(::unlinkat(entry.folder.get(), entry.name.c_str(), call.removes_folder ? AT_REMOVEDIR : 0),
              call.path));
  take_from_view(call.path);
  return {};
}

Status GrantedEntries::move(const FileCall& call) {
  if (call.from == call.path) return {};
  const bool is_awaited = is_within_any(call.path, awaited_);
  const bool can_follow = walls_.is_private(call.from) && walls_.is_private(call.path) &&
                          (has(awaited_, call.path) || has(mounted_, call.path)) && DirEntry::at(call.path);
  // Told so, `mv` copies and then removes, and each of those steps can be seen from inside.
  if (!has(view_.confinement.grant.write, call.path) || (is_awaited && !can_follow))
    return Error{.code = EXDEV};
  // What the command has made there so far is not yet outside.
  if (is_awaited && !call.may_replace && entry_info(walls_.outside_path(call.path)))
    return Error{.code = EEXIST};

  TRY(rename_exactly(call.from, call.path, call.may_replace ? 0 : RENAME_NOREPLACE));
  std::ranges::replace(made_, call.from, call.path);
  if (can_follow && rename_exactly(walls_.outside_path(call.from), walls_.outside_path(call.path), 0)) {
    std::erase(awaited_, call.path);
    std::erase(mounted_, call.from);
    add_once(mounted_, call.path);
    add_once(moved_points_, call.path);
    awaited_.push_back(call.from);
  } else {
    take_from_view(call.from);
  }
  return {};
}

// As `sed -i` and editors save: the draft is in the private folder around the mount point.
Status GrantedEntries::replace_contents(const FileCall& call) const {
  const int root = view_.root.get();
  TRY_ASSIGN(const UniqueFd drafts, open_within(root, std::string{parent_path(call.from)}, O_PATH));
  const std::string draft_name{file_name(call.from)};
  TRY_ASSIGN(const UniqueFd draft, open_within(drafts.get(), draft_name, O_RDONLY | O_NONBLOCK));
  const auto info = entry_info("", draft.get());
  if (!info || !S_ISREG(info->st_mode)) return system_error(call.from, EBUSY);
  TRY_ASSIGN(const UniqueFd file, open_within(root, call.path, O_WRONLY | O_NONBLOCK));
  for (off_t copied = 0; copied < info->st_size;)
    if (const ssize_t sent = ::sendfile(file.get(), draft.get(), &copied, info->st_size - copied); sent <= 0)
      return system_error(call.path, sent < 0 ? errno : EIO);
  TRY(checked(::ftruncate(file.get(), info->st_size), call.path));
  return checked(::unlinkat(drafts.get(), draft_name.c_str(), 0), call.from);
}

std::vector<Refusal> GrantedEntries::deliver(bool has_jobs) {
  for (const StagedPath& staged : view_.staged)
    if (!has_jobs || entry_info(staged.granted())) staged.clear();
  Strings paths = awaited_;
  std::ranges::sort(paths);  // a folder before what it holds
  std::vector<Refusal> failures;
  const auto fail = [&](const std::string& path, std::string_view why) {
    failures.push_back(
        {Refusal::Why::undelivered, path, concat(why, ". It is now ", walls_.outside_path(path))});
  };
  for (const std::string& path : paths) {
    if (!entry_info(walls_.outside_path(path)) || walls_.has_placeholder_at(path)) continue;
    if (const Status delivered = sandbox::deliver(walls_, path))
      made_.push_back(path);
    else
      fail(path, delivered.error().text());
  }
  for (const std::string& path : has_jobs ? Strings{} : std::exchange(drafts_, {}))
    if (!remove_if_empty(walls_.outside_path(path)) && entry_info(walls_.outside_path(path)))
      fail(path, "the command's text does not name it");
  return failures;
}

}  // namespace gatesh::sandbox
