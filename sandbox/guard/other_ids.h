// No command can give a file or a process to another user. This makes that look as programs expect.
//
// An ordinary user's namespace holds no id but their own, so the kernel calls any other invalid. Outside, it
// is not permitted, and that is the error which fakeroot and many copying programs know to pass over.
// As root, tar, cp -a and rsync fail unless chown works. So it seems to, files stay root's, and the command
// is told.
#pragma once

#include <optional>

#include "sandbox/watch/listener.h"
#include "sandbox/watch/tracee.h"

namespace gatesh::sandbox {

// For the calls that name a user or a group; nothing for any other.
[[nodiscard]] std::optional<CallResponse> check_other_ids(const Notification& notification,
                                                          const Tracee& tracee);

}  // namespace gatesh::sandbox
