// Other processes' descriptors, as the supervisor can use them. It never gets more access to a file than the
// process's own descriptor has, and never waits on one.
#pragma once

#include <sys/types.h>

#include <string_view>

#include "base/fd.h"
#include "base/result.h"

namespace gatesh::sandbox {

// A pidfd for the process that the thread belongs to.
Result<UniqueFd> open_process(pid_t thread);

// A copy of one of the process's own descriptors.
Result<UniqueFd> borrow_descriptor(pid_t process, int descriptor);
// Likewise, if it is safe to read and write with the supervisor's privileges.
Result<UniqueFd> borrow_stream(pid_t process, int descriptor);

// A short text on a borrowed stream, unless that would have to wait.
bool write_at_once(int stream, std::string_view text);
// Both steps. For a process that waits in a watched call, use Tracee::write.
bool write_for(pid_t process, int descriptor, std::string_view text);

}  // namespace gatesh::sandbox
