// What on this machine stands in a sandbox's way, and how its owner can clear it.
#pragma once

#include <sys/types.h>

#include <cerrno>

#include "base/result.h"

namespace gatesh::sandbox {

Status check_kernel_version();

// The arguments of watched calls are in the tracees' memory. `child` is a fork of this process, made as
// commands will be.
Status check_memory_is_readable(pid_t child);
constexpr int kMemoryIsShut = EFAULT;  // its error's code, when the machine forbids that

// `failure` is why namespaces could not be set up. Adds the remedy, and names the setting if one is to blame.
[[nodiscard]] Error explain_lack_of_namespaces(const Error& failure);

}  // namespace gatesh::sandbox
