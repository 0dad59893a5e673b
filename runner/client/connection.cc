#include "runner/client/connection.h"

#include <sys/file.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/wire.h"
#include "runner/supervisor/protocol.h"

namespace gatesh {
namespace {

constexpr std::string_view kSocketEnding = ".sock";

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
              "cannot reach the supervisor"));
  return socket;
}

// It keeps nothing of this caller's: no descriptor, variable, folder, session or parent.
[[noreturn]] void become_supervisor(int set_up, int listener) {
  const int high_set_up = ::fcntl(set_up, F_DUPFD, 10);
  const int high_listener = ::fcntl(listener, F_DUPFD, 10);
  const int null = ::open("/dev/null", O_RDWR);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) ::dup2(null, stream);
  ::dup2(high_set_up, kSetUpDescriptor);
  ::dup2(high_listener, kListenerDescriptor);
  ::close_range(kListenerDescriptor + 1, ~0U, 0);
  if (::setsid() >= 0 && ::chdir("/") == 0 && ::fork() == 0)
    (void)sandbox::execute("/proc/self/exe", {kSupervisorName}, {});
  ::_exit(0);
}

Status start_supervisor(const Context& context, int folder, const std::string& name) {
  // Listening starts here, so that callers can queue up while the sandbox is being built.
  ::unlinkat(folder, name.c_str(), 0);
  TRY_ASSIGN(const UniqueFd listener, socket_at(folder, name, ::bind));
  TRY(checked(::listen(listener.get(), SOMAXCONN), "listen"));
  const UniqueFd set_up{::memfd_create("set-up", MFD_CLOEXEC)};
  TRY(write_all(set_up.get(), to_wire(SupervisorSetUp{context.places.state, context.sandbox_state(), name,
                                                      context.config.profile, context.devices})));
  ::lseek(set_up.get(), 0, SEEK_SET);
  const pid_t child = ::fork();
  TRY(checked(child, "cannot start the supervisor"));
  if (child == 0) become_supervisor(set_up.get(), listener.get());
  ::waitpid(child, nullptr, 0);
  return {};
}

}  // namespace

Result<Channel> connect_or_start_supervisor(const Context& context) {
  const std::string path = context.sandbox_state();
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
      TRY(start_supervisor(context, folder->get(), name));
      TRY_ASSIGN(socket, socket_at(folder->get(), name, ::connect));
    }
    ::flock(folder->get(), LOCK_UN);
  }
  return Channel{*std::move(socket)};
}

std::vector<Channel> connect_to_supervisors(const Places& places) {
  std::vector<Channel> channels;
  const std::string state = places.workspace_state();
  for (const std::string& profile : list_folder(state).value_or({})) {
    const UniqueFd folder = open_file(join_path(state, profile), O_RDONLY | O_DIRECTORY).value_or({});
    for (const std::string& name : list_folder(".", folder.get()).value_or({})) {
      if (!name.ends_with(kSocketEnding)) continue;
      if (auto socket = socket_at(folder.get(), name, ::connect)) channels.emplace_back(*std::move(socket));
    }
  }
  return channels;
}

}  // namespace gatesh
