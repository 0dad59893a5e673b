#include "sandbox/kernel/processes.h"

#include "base/files.h"

namespace gatesh::sandbox {

std::vector<pid_t> children_of(pid_t parent) {
  std::vector<pid_t> children;
  const std::string threads = concat("/proc/", parent, "/task/");
  for (const std::string& thread : list_folder(threads).value_or({})) {
    const std::string listed = read_file(concat(threads, thread, "/children")).value_or("");
    for (const std::string_view child : split(listed, ' ')) children.push_back(std::stoi(std::string{child}));
  }
  return children;
}

std::vector<pid_t> descendants_of(pid_t ancestor) {
  std::vector<pid_t> found = children_of(ancestor);
  for (size_t next = 0; next < found.size(); ++next)
    for (const pid_t child : children_of(found[next])) found.push_back(child);
  return found;
}

std::string status_field(pid_t process, std::string_view name) {
  const std::string status = read_file(concat("/proc/", process, "/status")).value_or("");
  const size_t found = status.find(concat('\n', name, ':'));
  if (found == std::string::npos) return {};
  const size_t start = found + name.size() + 2;
  return std::string{trim(std::string_view{status}.substr(start, status.find('\n', start) - start))};
}

void close_all_except(std::vector<int> kept) {
  std::ranges::sort(kept);
  int next = STDERR_FILENO + 1;
  for (const int fd : kept) {
    if (fd > next) ::close_range(next, fd - 1, 0);
    next = std::max(next, fd + 1);
  }
  ::close_range(next, ~0U, 0);
}

}  // namespace gatesh::sandbox
