// `echo x > /dev/stderr` opens the stream's file afresh, and that file may be outside the walls. The
// supervisor opens it instead, if it is the very file that the command was given for writing.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sandbox/watch/file_call.h"

namespace gatesh::sandbox {

class OwnStreams {
 public:
  explicit OwnStreams(std::span<const UniqueFd> streams);
  [[nodiscard]] std::optional<CallResponse> reopen(const FileCall& call, const Tracee& tracee) const;

 private:
  std::vector<std::pair<dev_t, ino_t>> writable_;
};

}  // namespace gatesh::sandbox
