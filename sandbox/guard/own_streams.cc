#include "sandbox/guard/own_streams.h"

#include "base/files.h"

namespace gatesh::sandbox {

OwnStreams::OwnStreams(std::span<const UniqueFd> streams) {
  for (const UniqueFd& stream : streams)
    if (const auto info = entry_info("", stream.get());
        info && (::fcntl(stream.get(), F_GETFL) & O_ACCMODE) != O_RDONLY)
      writable_.emplace_back(info->st_dev, info->st_ino);
}

std::optional<CallResponse> OwnStreams::reopen(const FileCall& call, const Tracee& tracee) const {
  if (call.descriptor < 0 || call.action != FileAction::write) return std::nullopt;
  const auto pinned = open_file(tracee.proc_path(concat("fd/", call.descriptor)), O_PATH);
  const auto info = pinned ? entry_info("", pinned->get()) : std::nullopt;
  if (!info || !has(writable_, std::pair{info->st_dev, info->st_ino}) || !tracee.confirm())
    return std::nullopt;
  // Not blocking, or a FIFO with no reader would hang us.
  auto file = open_file(descriptor_path(pinned->get()), O_WRONLY | O_NONBLOCK | (call.open_flags & O_TRUNC));
  if (!file) return CallResponse::refuse(file.error().code);
  ::fcntl(file->get(), F_SETFL, call.open_flags & (O_APPEND | O_NONBLOCK));
  return CallResponse::opened(*std::move(file), call.open_flags & O_CLOEXEC);
}

}  // namespace gatesh::sandbox
