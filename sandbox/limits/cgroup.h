// A control group for one command, where the machine delegates one. It makes the kernel enforce the limits
// between two looks of the watchdog.
#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/text.h"
#include "sandbox/limits.h"

namespace gatesh::sandbox {

// Where a new group with this controller would go, given the text of /proc/self/cgroup.
struct CgroupPlace {
  std::string own;     // the folder of this process's group
  std::string parent;  // the folder to make the new one in
  bool is_unified = false;
};
[[nodiscard]] std::optional<CgroupPlace> find_cgroup_place(std::string_view membership,
                                                           std::string_view controller);

// What this process's own group allows, as in a container; the largest number if nothing says.
[[nodiscard]] uint64_t own_memory_limit();

class Cgroup {
 public:
  // Nothing if no group can be made.
  [[nodiscard]] static std::optional<Cgroup> make(const Limits& limits, pid_t name);

  void take(const std::vector<pid_t>& processes);
  [[nodiscard]] bool refused_a_process() const;
  [[nodiscard]] bool ran_out_of_memory() const;

 private:
  [[nodiscard]] bool has_counted(std::initializer_list<const char*> files, std::string_view event) const;

  // One for each hierarchy, removed with its last owner.
  std::vector<std::shared_ptr<const std::string>> folders_;
  std::set<pid_t> members_;
};

}  // namespace gatesh::sandbox
