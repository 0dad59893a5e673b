// The sandbox's user, mount, PID, network, IPC and UTS namespaces.
#pragma once

#include <sys/types.h>

#include "base/fd.h"
#include "base/result.h"

namespace gatesh::sandbox {

// Like fork, but the child is PID 1 of new namespaces. It has no identity until map_identities().
Result<pid_t> fork_into_namespaces();

// Everybody keeps their own number: root maps all users, anyone else only themselves.
Status map_identities(pid_t child);

// Moves this process into a user namespace of its own. Its siblings' processes then cannot trace its.
Status enter_own_user_namespace();

// Shows the file or folder at `path`, which must still be the open `expected`, at the same path in the mount
// namespace that `member` is in. `root` is that namespace's, and has the mount point.
Status mount_for(pid_t member, int root, const std::string& path, int expected);

// In the new network namespace. Low ports open to everyone, since commands hold no capability.
Status raise_loopback();

// A user namespace in which root does not exist. Through a mount that is mapped by it, root's files belong
// to nobody, so a root process gets what other users get. Only real root can make one.
Result<UniqueFd> make_rootless_mapping();

}  // namespace gatesh::sandbox
