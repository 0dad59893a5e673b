#include "runner/client/daemon.h"

#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/launch.h"

namespace gatesh {
namespace {

// Another build may speak another protocol, and a caller in another network must not get this one's.
std::string socket_name() {
  const struct stat program = target_info("/proc/self/exe").value_or<struct stat>({});
  const struct stat network = target_info("/proc/self/ns/net").value_or<struct stat>({});
  return concat(program.st_ino, '-', program.st_mtim.tv_sec, '-', program.st_mtim.tv_nsec, '-',
                network.st_ino, kSocketEnding);
}

// By way of the folder's descriptor, since a socket's whole path may be no longer than 107 bytes.
Result<UniqueFd> socket_at(int folder, const std::string& name, decltype(::connect) operation) {
  UniqueFd socket{::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)};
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
  if (::setsid() >= 0 && ::chdir("/") == 0 && ::fork() == 0) (void)sandbox::execute(program, {name}, {});
  ::_exit(0);
}

}  // namespace

Status start_detached(const std::string& program, const std::string& name, std::vector<int> descriptors) {
  const pid_t child = ::fork();
  TRY(checked(child, "cannot start " + name));
  if (child == 0) become_daemon(program, name, descriptors);
  ::waitpid(child, nullptr, 0);
  return {};
}

Result<Channel> connect_within(int folder, const std::string& name) {
  TRY_ASSIGN(UniqueFd socket, socket_at(folder, name, ::connect));
  return Channel{std::move(socket)};
}

Result<Channel> connect_or_start(const std::string& path, const StartDaemon& start) {
  const std::string name = socket_name();
  auto folder = open_file(path, O_RDONLY | O_DIRECTORY);
  if (!folder) {
    // The caller's umask must not shut us out of our own folders.
    const mode_t callers = ::umask(077);
    const Status made = make_folders(path);
    ::umask(callers);
    if (!made)
      return Error{.cause = made.error().cause,
                   .remedy = "set XDG_STATE_HOME to a folder that can be written"};
    TRY_ASSIGN(folder, open_file(path, O_RDONLY | O_DIRECTORY));
  }
  auto socket = socket_at(folder->get(), name, ::connect);
  if (!socket) {
    TRY(checked(TEMP_FAILURE_RETRY(::flock(folder->get(), LOCK_EX)), path));
    if (socket = socket_at(folder->get(), name, ::connect); !socket) {
      ::unlinkat(folder->get(), name.c_str(), 0);
      TRY_ASSIGN(const UniqueFd listener, socket_at(folder->get(), name, ::bind));
      TRY(checked(::listen(listener.get(), SOMAXCONN), "listen"));
      TRY(start(name, listener.get()));
      TRY_ASSIGN(socket, socket_at(folder->get(), name, ::connect));
    }
    ::flock(folder->get(), LOCK_UN);
  }
  return Channel{*std::move(socket)};
}

}  // namespace gatesh
