#include "sandbox/guard/hard_links.h"

#include <array>
#include <cstdio>
#include <mutex>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/undo/contents.h"

namespace gatesh::sandbox {
namespace {

// Some 4,000 links at least. A forgotten one is broken like any other, and the command is told.
constexpr size_t kLargestLinkLog = kMebibyte / 4;

std::string line_for_links(const std::string& path, nlink_t names) {
  return concat('\n', undo::identity_of(path), ' ', names, '\n');
}

bool changes_in_place(const FileCall& call, const struct stat& info) {
  if (call.action == FileAction::change_mode)
    return (call.mode & ALLPERMS) != (info.st_mode & ALLPERMS) &&
           (::geteuid() == 0 || ::geteuid() == info.st_uid);
  const int flags = call.open_flags;
  return ((flags & O_ACCMODE) != O_RDONLY || flags & O_TRUNC) && ::access(call.path.c_str(), W_OK) == 0;
}

Status fill_copy(int original, int copy, const struct stat& info, mode_t mode) {
  if (!undo::clone_contents(original, copy)) TRY(undo::copy_contents(original, copy));
  // Only root can give a file away.
  std::ignore = ::fchown(copy, info.st_uid, info.st_gid);
  TRY(checked(::fchmod(copy, mode), "chmod"));
  return checked(::futimens(copy, std::array{info.st_atim, info.st_mtim}.data()), "utimes");
}

}  // namespace

bool HardLinks::are_all_names_known(const std::string& path, nlink_t names) const {
  return names == 1 || contains(read_file(log_).value_or(""), line_for_links(path, names));
}

void HardLinks::note_link(const FileCall& call) const {
  // git links each new object into place, and never writes to one.
  if (!is_within_any(call.path, walls_.write) || contains(call.path, "/.git/")) return;
  const auto info = undo::look_at(call.from);
  if (info && S_ISREG(info->st_mode) && are_all_names_known(call.from, info->st_nlink))
    std::ignore = append_to_bounded_log(log_, line_for_links(call.from, info->st_nlink + 1), kLargestLinkLog);
}

bool HardLinks::reaches_other_names(const FileCall& call) const {
  if (call.action != FileAction::write && call.action != FileAction::change_mode) return false;
  const std::string& path = call.path;
  if ((call.open_flags & O_CREAT && call.open_flags & O_EXCL) ||
      !is_within_any(parent_path(path), walls_.write))
    return false;
  const auto info = entry_info(path);
  if (!info || !S_ISREG(info->st_mode) || info->st_nlink == 1 || !changes_in_place(call, *info)) return false;
  // A mount may guard these, and would go with the file.
  return !walls_.is_protected(path) && !any_covers(walls_.unwritable, path) &&
         !any_covers(walls_.unreadable, path) && !is_within_any(path, walls_.hidden) &&
         !are_all_names_known(path, info->st_nlink);
}

Status break_hard_link(const FileCall& call) {
  // Of two copies made at once, the second would replace what was written to the first.
  static std::mutex mutex;
  const std::scoped_lock lock{mutex};
  TRY_ASSIGN(const undo::DirEntry file, undo::DirEntry::at(call.path));
  if (!file.holds(S_IFREG)) return system_error(call.path, ENOENT);
  const bool sets_mode = call.action == FileAction::change_mode;
  if (file.info->st_nlink == 1 && !sets_mode) return {};
  TRY_ASSIGN(const UniqueFd original, file.open(O_RDONLY));
  // Its writes, or those through the descriptor that is being reopened, would miss the copy.
  if (undo::writers_of(original.get()) == undo::Writers::some || (call.descriptor >= 0 && !sets_mode))
    return Error{.cause = "a program has it open", .code = EBUSY};

  const int folder = file.folder.get();
  const std::string draft = concat(".gatesh-copy-", ::getpid());
  const auto copy = open_file(draft, O_WRONLY | O_CREAT | O_EXCL, 0600, folder);
  if (!copy) return system_error("its folder", copy.error().code);
  const mode_t mode = sets_mode ? call.mode : file.info->st_mode & ACCESSPERMS;
  Status done = fill_copy(original.get(), copy->get(), *file.info, mode);
  if (done) done = checked(::renameat(folder, draft.c_str(), folder, file.name.c_str()), file.name);
  if (!done) ::unlinkat(folder, draft.c_str(), 0);
  return done;
}

}  // namespace gatesh::sandbox
