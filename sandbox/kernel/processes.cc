#include "sandbox/kernel/processes.h"

#include <sys/wait.h>

#include <csignal>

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

std::vector<pid_t> descendants_of(pid_t ancestor, size_t enough) {
  std::vector<pid_t> found = children_of(ancestor);
  for (size_t next = 0; next < found.size() && found.size() < enough; ++next)
    for (const pid_t child : children_of(found[next])) found.push_back(child);
  return found;
}

std::string status_field(pid_t process, std::string_view name) {
  return field_of(read_file(concat("/proc/", process, "/status")).value_or(""), name);
}

pid_t status_number(pid_t process, std::string_view name) {
  return static_cast<pid_t>(std::strtol(status_field(process, name).c_str(), nullptr, 10));
}

std::string field_of(std::string_view status, std::string_view name) {
  const size_t found = status.find(concat('\n', name, ':'));
  if (found == std::string::npos) return {};
  const size_t start = found + name.size() + 2;
  return std::string{trim(status.substr(start, status.find('\n', start) - start))};
}

uint64_t stat_field(pid_t process, StatField field) {
  const std::string line = read_file(concat("/proc/", process, "/stat")).value_or("");
  const auto fields = split(std::string_view{line}.substr(line.rfind(')') + 1), ' ');
  const auto index = static_cast<size_t>(field);
  return index < fields.size() ? std::strtoull(std::string{fields[index]}.c_str(), nullptr, 10) : 0;
}

void kill_descendants(pid_t ancestor) {
  const pid_t own_group = ::getpgid(ancestor);
  // Bounded, since a process that waits for a dead disk cannot be killed.
  for (int round = 0; round < 2000; ++round, ::usleep(1000)) {
    const std::vector<pid_t> left = descendants_of(ancestor, 256);
    if (left.empty()) return;
    // A whole group at a stroke, which no fork can slip out of.
    for (const pid_t process : left) {
      const pid_t group = ::getpgid(process);
      ::kill(group > 0 && group != own_group ? -group : process, SIGKILL);
    }
    // It has to reap them.
    if (ancestor == ::getpid())
      while (::waitpid(-1, nullptr, WNOHANG) > 0) {
      }
    else
      ::kill(ancestor, SIGCONT);
  }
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
