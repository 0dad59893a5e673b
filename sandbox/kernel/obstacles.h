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

[[nodiscard]] Error cannot_confine(const Error& why);
// Of namespaces, as explained above, and of a Landlock that could stand in for them.
[[nodiscard]] Error lack_of_both(const Error& lack_of_namespaces);

// Why a helper could not be started in a ReadOnlyJail. `code` is the errno.
[[nodiscard]] Error explain_lack_of_jail(std::string_view helper, int code);

}  // namespace gatesh::sandbox
