#include "sandbox/guard/on_behalf.h"

#include <sys/sendfile.h>

#include <cstdio>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/kernel/mounts.h"

namespace gatesh::sandbox {
namespace {

Answer answer_for(const Status& status) {
  return status ? Answer::done() : Answer::refuse(status.error().code);
}

Status remove_entry(const std::string& path, bool is_folder) {
  TRY_ASSIGN(const UniqueFd folder, open_exactly(std::string{parent_path(path)}));
  return checked(::unlinkat(folder.get(), std::string{file_name(path)}.c_str(), is_folder ? AT_REMOVEDIR : 0),
                 path);
}

Status rename_entry(const FileCall& call) {
  TRY_ASSIGN(const UniqueFd from, open_exactly(std::string{parent_path(call.from)}));
  TRY_ASSIGN(const UniqueFd to, open_exactly(std::string{parent_path(call.path)}));
  return checked(
      ::renameat2(from.get(), std::string{file_name(call.from)}.c_str(), to.get(),
                  std::string{file_name(call.path)}.c_str(), call.may_replace ? 0 : RENAME_NOREPLACE),
      call.path);
}

bool is_granted_mount(const std::string& path, const View& view) {
  return has(view.confinement.grant.write, path) &&
         std::ranges::any_of(view.plan.mounts, [&path](const Mount& mount) {
           return mount.is_granted && mount.kind == Mount::Kind::write && mount.target == path;
         });
}

// As `sed -i` and editors save: the draft is in the private folder around the mount point.
Status replace_contents(const FileCall& call, const View& view) {
  TRY_ASSIGN(const UniqueFd drafts,
             open_within(view.root.get(), std::string{parent_path(call.from)}, O_PATH));
  const std::string draft_name{file_name(call.from)};
  TRY_ASSIGN(const UniqueFd draft, open_within(drafts.get(), draft_name, O_RDONLY | O_NONBLOCK));
  const auto info = entry_info("", draft.get());
  if (!info || !S_ISREG(info->st_mode)) return system_error(call.from, EBUSY);
  TRY_ASSIGN(const UniqueFd file, open_within(view.root.get(), call.path, O_WRONLY | O_NONBLOCK));
  for (off_t copied = 0; copied < info->st_size;)
    if (::sendfile(file.get(), draft.get(), &copied, info->st_size - copied) <= 0)
      return system_error(call.path);
  TRY(checked(::ftruncate(file.get(), info->st_size), call.path));
  return checked(::unlinkat(drafts.get(), draft_name.c_str(), 0), call.from);
}

}  // namespace

OwnStreams::OwnStreams(std::span<const UniqueFd> streams) {
  for (const UniqueFd& stream : streams)
    if (const auto info = entry_info("", stream.get());
        info && (::fcntl(stream.get(), F_GETFL) & O_ACCMODE) != O_RDONLY)
      writable_.emplace_back(info->st_dev, info->st_ino);
}

std::optional<Answer> OwnStreams::reopen(const FileCall& call, const Caller& caller) const {
  if (call.descriptor < 0 || call.action != FileAction::write) return std::nullopt;
  const auto pinned = open_file(caller.proc_path(concat("fd/", call.descriptor)), O_PATH);
  const auto info = pinned ? entry_info("", pinned->get()) : std::nullopt;
  if (!info || !has(writable_, std::pair{info->st_dev, info->st_ino})) return std::nullopt;
  // Not blocking, or a FIFO with no reader would hang us.
  auto file = open_file(descriptor_path(pinned->get()), O_WRONLY | O_NONBLOCK | (call.open_flags & O_TRUNC));
  if (!file) return Answer::refuse(file.error().code);
  ::fcntl(file->get(), F_SETFL, call.open_flags & (O_APPEND | O_NONBLOCK));
  return Answer::opened(*std::move(file), call.open_flags & O_CLOEXEC);
}

std::optional<Answer> change_granted_entry(const FileCall& call, const View& view) {
  if (call.action == FileAction::rename && is_granted_mount(call.from, view) &&
      has(view.confinement.grant.write, call.path))
    return answer_for(rename_entry(call));
  if (!is_granted_mount(call.path, view)) return std::nullopt;
  if (call.action == FileAction::remove) return answer_for(remove_entry(call.path, call.removes_folder));
  if (call.action == FileAction::rename && call.may_replace && view.confinement.walls.is_private(call.from))
    return answer_for(replace_contents(call, view));
  return std::nullopt;
}

}  // namespace gatesh::sandbox
