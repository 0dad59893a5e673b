// Without namespaces, commands share the machine's processes, terminals and files' modes. These checks keep
// them to their own.
#pragma once

#include <optional>

#include "sandbox/view/view.h"
#include "sandbox/watch/file_call.h"

namespace gatesh::sandbox {

// For the calls that act on another process, on the attributes of a file by its path, or on /tmp itself;
// nothing for any other. A process is named in a register, so that check cannot be raced.
[[nodiscard]] std::optional<CallResponse> check_on_shared_machine(const Notification& notification,
                                                                  const Tracee& tracee, const View& view,
                                                                  pid_t init);

// For a move between the private folders and the person's, and the opening of a terminal under /dev/pts.
[[nodiscard]] std::optional<CallResponse> check_on_shared_machine(const FileCall& call, const Tracee& tracee,
                                                                  const View& view);

}  // namespace gatesh::sandbox
