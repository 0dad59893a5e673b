// Process trees, as /proc shows them from outside the sandbox.
#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

namespace gatesh::sandbox {

[[nodiscard]] std::vector<pid_t> children_of(pid_t parent);

// Parents come before their children.
[[nodiscard]] std::vector<pid_t> descendants_of(pid_t ancestor);

// One field of /proc/PID/status, such as "Tgid"; empty if the process has gone.
[[nodiscard]] std::string status_field(pid_t process, std::string_view name);

// Closes every descriptor but the standard three and these.
void close_all_except(std::vector<int> kept);

}  // namespace gatesh::sandbox
