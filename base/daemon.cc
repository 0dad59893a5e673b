#include "base/daemon.h"

#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#include <array>
#include "base/diagnostics.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/paths.h"
#include "base/state_file.h"

namespace gatesh {
namespace {

// Another build may speak another protocol, and a caller in another network must not get this one's.
std::string socket_name(const std::string& build) {
  const struct stat network = target_info("/proc/self/ns/net").value_or<struct stat>({});
  return concat(build, '-', network.st_ino, kSocketEnding);
}

// By way of the folder's descriptor, since a socket's whole path may be no longer than 107 bytes.
Result<UniqueFd> socket_at(int folder, const std::string& name, decltype(::connect) operation) {
  UniqueFd socket{::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  TRY(checked(socket.get(), "cannot make a socket"));
  sockaddr_un address{.sun_family = AF_UNIX};
  join_path(descriptor_path(folder), name).copy(address.sun_path, sizeof address.sun_path - 1);
  TRY(checked(operation(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address),
              "cannot reach gatesh's background process"));
  return socket;
}

[[noreturn]] void become_daemon(const std::string& program, const std::string& name,
                                std::vector<int>& descriptors) {
  const int count = static_cast<int>(descriptors.size());
  const int null = ::open("/dev/null", O_RDWR);
  // Out of the way first, since one may hold another's number.
  for (int& descriptor : descriptors)
    descriptor = ::fcntl(descriptor < 0 ? null : descriptor, F_DUPFD, count);
  for (int number = 0; number < count; ++number) ::dup2(descriptors[number], number);
  ::close_range(count, ~0U, 0);
  const pid_t daemon = null >= 0 && ::setsid() >= 0 && ::chdir("/") == 0 ? ::fork() : -1;
  if (daemon != 0) ::_exit(daemon < 0 ? errno : 0);
  // Callers are told that their peer is whoever listened last.
  for (int number = 0; number < count; ++number) ::listen(number, SOMAXCONN);
  ::execle(program.c_str(), name.c_str(), nullptr, std::array<char*, 1>{}.data());
  ::_exit(1);
}

Error cannot_start(const std::string& name, int code) {
  Error error = system_error("cannot start " + name, code);
  error.remedy =
      "end some processes, or raise the limits on processes and open files (`ulimit -u`, `ulimit -n`)";
  return error;
}

// Not so for a failure that is the caller's own, such as having no descriptor left.
bool shows_nobody_listens(const Error& error) {
  return has(std::array{ENOENT, ECONNREFUSED, EACCES, EPROTOTYPE, ELOOP}, error.code);
}

Result<UniqueFd> start_and_connect(int folder, const std::string& path, const std::string& name,
                                   const StartDaemon& start) {
  auto socket = socket_at(folder, name, ::connect);
  if (socket || !shows_nobody_listens(socket.error())) return socket;
  (void)remove_tree(name, folder);
  const auto listener = socket_at(folder, name, ::bind);
  if (!listener) return system_error("cannot make a socket in " + path, listener.error().code);
  TRY(checked(::listen(listener->get(), SOMAXCONN), "listen"));
  TRY(start(name, listener->get()));
  return socket_at(folder, name, ::connect);
}

}  // namespace

Status start_detached(const std::string& program, const std::string& name, std::vector<int> descriptors) {
  diagnostics::note("starting ", name);
  const pid_t child = ::fork();
  if (child < 0) return cannot_start(name, errno);
  if (child == 0) become_daemon(program, name, descriptors);
  int status = 0;
  ::waitpid(child, &status, 0);
  return WIFEXITED(status) && status != 0 ? cannot_start(name, WEXITSTATUS(status)) : Status{};
}

Result<Channel> connect_within(int folder, const std::string& name) {
  TRY_ASSIGN(UniqueFd socket, socket_at(folder, name, ::connect));
  return Channel{std::move(socket)};
}

Result<Channel> connect_if_running(const std::string& path) {
  TRY_ASSIGN(const UniqueFd folder, open_file(path, O_RDONLY | O_DIRECTORY));
  return connect_within(folder.get(), socket_name(build_identity()));
}

Result<Channel> connect_or_start(const std::string& path, const StartDaemon& start,
                                 const std::string& build) {
  const std::string name = socket_name(build);
  auto folder = open_file(path, O_RDONLY | O_DIRECTORY);
  if (!folder) {
    // The caller's umask must not shut us out of our own folders.
    const mode_t callers = ::umask(077);
    const Status made = make_folders(path);
    ::umask(callers);
    TRY(with_state_remedy(made));
    TRY_ASSIGN(folder, with_state_remedy(open_file(path, O_RDONLY | O_DIRECTORY)));
  }
  auto socket = socket_at(folder->get(), name, ::connect);
  if (!socket) {
    TRY(take_lock(folder->get(), path));
    socket = start_and_connect(folder->get(), path, name, start);
    ::flock(folder->get(), LOCK_UN);
  }
  if (!socket) return with_state_remedy(socket.error());
  return Channel{*std::move(socket)};
}

}  // namespace gatesh
