// The subreaper of one command, so that all its processes stay in one tree until the last has ended.
// Everything that does not depend on the command is done before the command is known.

#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>

#include <poll.h>
#include <sys/signalfd.h>
#include <array>
#include "base/files.h"
#include "base/messages.h"
#include "sandbox/inside/processes.h"
#include "sandbox/kernel/processes.h"
#include "sandbox/launch.h"

namespace gatesh::sandbox {
namespace {

Status take_seat(const Channel& supervisor, FilterChoice filter, int terminal) {
  // We hold the keeper's channel too, so the supervisor would not notice its end, and would give us a
  // command.
  TRY(checked(::prctl(PR_SET_PDEATHSIG, SIGKILL), "prctl"));
  // A group of its own, so that `kill 0` spares the keeper.
  TRY(checked(::setpgid(0, 0), "setpgid"));
  if (terminal >= 0) TRY(checked(::tcsetpgrp(terminal, ::getpid()), "tcsetpgrp"));
  TRY_ASSIGN(const UniqueFd listener, load_filter(filter));
  return send(supervisor, Reply{}, {listener.get()});
}

Error become_command(const Launch& launch, const std::vector<UniqueFd>& descriptors, int terminal) {
  if ((launch.is_folder_gone ? ::fchdir(descriptors.back().get()) : ::chdir(launch.folder.c_str())) != 0)
    return system_error(concat("cannot enter ", launch.folder));
  launch.set_up_terminal(terminal);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (has(launch.terminal_streams, stream))
      ::dup2(terminal, stream);
    else if (!has(launch.descriptors, stream))
      ::close(stream);
  }
  // The standard streams come first, and their numbers are below all that we hold.
  for (size_t i = 0; i < launch.descriptors.size(); ++i) {
    const int number = launch.descriptors[i];
    if (::dup2(descriptors.at(i).get(), number) < 0 || ::fcntl(number, F_SETFD, 0) < 0)
      return system_error("dup2");
  }
  launch.inherited.adopt();
  return execute(launch.program, launch.arguments, launch.environment);
}

[[noreturn]] void await_command(const Channel& supervisor, OpenSeat seat, int terminal) {
  if (const Status seated = take_seat(supervisor, seat.filter, terminal); !seated)
    give_up(supervisor, seated.error());
  if (const auto launch = receive<Launch>(supervisor))
    (void)send(supervisor, JobReport{become_command(launch->message, launch->descriptors, terminal)});
  ::_exit(1);
}

void reap_until_none_is_left(const Channel& supervisor, pid_t command) {
  sigset_t children;
  ::sigemptyset(&children);
  ::sigaddset(&children, SIGCHLD);
  const UniqueFd changes{::signalfd(-1, &children, SFD_CLOEXEC)};
  std::array<pollfd, 2> watched{{{changes.get(), POLLIN}, {supervisor.fd(), POLLRDHUP}}};
  for (;;) {
    ::poll(watched.data(), watched.size(), changes ? -1 : 10);
    // Without namespaces, and with init killed as well, nothing else would end the jobs.
    if (watched[1].revents) return kill_descendants(::getpid());
    signalfd_siginfo change{};
    if (watched[0].revents) std::ignore = ::read(changes.get(), &change, sizeof change);
    int status = 0;
    pid_t child = 0;
    while ((child = ::waitpid(-1, &status, WUNTRACED | WNOHANG)) > 0)
      if (child == command) (void)send(supervisor, JobReport{.wait_status = status});
    if (child < 0) return;
  }
}

}  // namespace

void run_keeper(const Channel& supervisor, OpenSeat seat, UniqueFd terminal) {
  ::prctl(PR_SET_NAME, "gatesh-keeper");
  std::signal(SIGCHLD, SIG_DFL);
  if (::setsid() < 0 || ::prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) give_up(supervisor, system_error("setsid"));
  // The keeper leads the session. If the command did, its end would hang up on its background jobs.
  if (terminal && ::ioctl(terminal.get(), TIOCSCTTY, 0) != 0) give_up(supervisor, system_error("TIOCSCTTY"));
  (void)send(supervisor, Reply{});

  const pid_t command = ::fork();
  if (command < 0) give_up(supervisor, system_error("fork"));
  if (command == 0) await_command(supervisor, seat, terminal.get());
  terminal.reset();

  reap_until_none_is_left(supervisor, command);
  ::_exit(0);
}

}  // namespace gatesh::sandbox
