#include "sandbox/limits/cgroup.h"

#include "base/files.h"
#include "base/paths.h"

namespace gatesh::sandbox {
namespace {

bool write_control(const std::string& folder, const char* name, uint64_t value) {
  const auto file = open_file(join_path(folder, name), O_WRONLY);
  return file && write_all(file->get(), std::to_string(value));
}

std::optional<CgroupPlace> own_place(std::string_view controller) {
  return find_cgroup_place(read_file("/proc/self/cgroup").value_or(""), controller);
}

// systemd delegates a unified group by making it the user's. Root could write anywhere, but a group beside
// its own would escape the limits of its service or container.
bool is_delegated(const CgroupPlace& place) {
  const auto parent = target_info(place.parent);
  return parent && parent->st_uid == ::geteuid() && (!place.is_unified || ::geteuid() != 0);
}

void remove_group(const std::string* folder) {
  ::rmdir(folder->c_str());
  delete folder;
}

}  // namespace

std::optional<CgroupPlace> find_cgroup_place(std::string_view membership, std::string_view controller) {
  std::optional<CgroupPlace> unified;
  for (std::string_view line : split(membership, '\n')) {
    line.remove_prefix(line.find(':') + 1);
    const std::string_view controllers = line.substr(0, line.find(':'));
    const std::string_view path = line.substr(std::min(line.size(), controllers.size() + 2));
    const std::string own = absolute_path(join_path("/sys/fs/cgroup", controllers), path);
    if (has(split(controllers, ','), controller)) return CgroupPlace{own, own};
    // A unified group that holds processes cannot have groups with limits under it.
    if (controllers.empty())
      unified = CgroupPlace{own, path.empty() ? own : std::string{parent_path(own)}, true};
  }
  return unified;
}

uint64_t own_memory_limit() {
  const auto place = own_place("memory");
  const auto text =
      place ? read_file(place->own + (place->is_unified ? "/memory.max" : "/memory.limit_in_bytes"))
            : Error{};
  const uint64_t limit = text ? std::strtoull(text->c_str(), nullptr, 10) : 0;
  return limit > 0 ? limit : UINT64_MAX;
}

std::optional<Cgroup> Cgroup::make(const Limits& limits, pid_t name) {
  Cgroup group;
  for (const std::string_view controller : {"memory", "pids"}) {
    const auto place = own_place(controller);
    if (!place || !is_delegated(*place)) continue;
    const std::string folder = concat(place->parent, "/gatesh-", ::getpid(), '-', name);
    if (::mkdir(folder.c_str(), 0700) == 0)
      group.folders_.emplace_back(new std::string{folder}, remove_group);
    if (controller == "pids")
      write_control(folder, "pids.max", *limits.processes);
    else
      write_control(folder, place->is_unified ? "memory.max" : "memory.limit_in_bytes", *limits.memory);
  }
  if (group.folders_.empty()) return std::nullopt;
  return group;
}

void Cgroup::take(const std::vector<pid_t>& processes) {
  for (const pid_t process : processes)
    if (!members_.contains(process))
      for (const auto& folder : folders_) write_control(*folder, "cgroup.procs", process);
  members_ = {processes.begin(), processes.end()};
}

bool Cgroup::has_counted(std::initializer_list<const char*> files, std::string_view event) const {
  for (const auto& folder : folders_) {
    for (const char* name : files) {
      const std::string counts = '\n' + read_file(join_path(*folder, name)).value_or("");
      if (contains(counts, concat('\n', event, ' ')) && !contains(counts, concat('\n', event, " 0\n")))
        return true;
    }
  }
  return false;
}

bool Cgroup::refused_a_process() const { return has_counted({"pids.events"}, "max"); }

bool Cgroup::ran_out_of_memory() const {
  return has_counted({"memory.events", "memory.oom_control"}, "oom_kill");
}

}  // namespace gatesh::sandbox
