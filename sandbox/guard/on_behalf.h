// The few calls that a command is entitled to but cannot make from inside, so the supervisor makes them.
// Each acts on a descriptor or on a path that the grant names, never on one that the command can redirect.
#pragma once

#include <span>
#include <vector>

#include "sandbox/view/view.h"
#include "sandbox/watch/file_call.h"

namespace gatesh::sandbox {

// `echo x > /dev/stderr` opens the stream's file afresh, and that file may be outside the walls.
class OwnStreams {
 public:
  explicit OwnStreams(std::span<const UniqueFd> streams);
  [[nodiscard]] std::optional<Answer> reopen(const FileCall& call, const Caller& caller) const;

 private:
  std::vector<std::pair<dev_t, ino_t>> writable_;
};

// A granted path is a mount point inside, which cannot be removed, renamed or replaced there.
[[nodiscard]] std::optional<Answer> change_granted_entry(const FileCall& call, const View& view);

}  // namespace gatesh::sandbox
