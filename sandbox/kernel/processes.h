// Process trees, as /proc shows them from outside the sandbox.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gatesh::sandbox {

[[nodiscard]] std::vector<pid_t> children_of(pid_t parent);

// Parents come before their children. The search stops once it has found `enough`.
[[nodiscard]] std::vector<pid_t> descendants_of(pid_t ancestor, size_t enough = SIZE_MAX);

// One field of /proc/PID/status, such as "Tgid"; empty if the process has gone.
[[nodiscard]] std::string status_field(pid_t process, std::string_view name);
// Likewise one that holds a pid, such as "PPid"; 0 if it has gone.
[[nodiscard]] pid_t status_number(pid_t process, std::string_view name);
[[nodiscard]] std::string field_of(std::string_view status, std::string_view name);

// Fields of /proc/PID/stat, counted from the one after the name. 0 if the process has gone.
enum class StatField { parent = 1, terminal = 4, flags = 6 };
[[nodiscard]] uint64_t stat_field(pid_t process, StatField field);

// Kills them all, however fast they fork. Only a subreaper keeps hold of every one.
void kill_descendants(pid_t ancestor);

// Closes every descriptor but the standard three and these.
void close_all_except(std::vector<int> kept);

}  // namespace gatesh::sandbox
