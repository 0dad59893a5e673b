#include "sandbox/launch.h"

#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>
namespace gatesh::sandbox {
namespace {

constexpr int kStandardSignals = 31;

struct TerminalState {
  termios modes;
  winsize size;
};

uint64_t signal_bit(int signal) { return 1ULL << (signal - 1); }

std::vector<char*> null_terminated(const Strings& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

InheritedState InheritedState::of_this_process() {
  InheritedState inherited{.umask = ::umask(0), .niceness = ::getpriority(PRIO_PROCESS, 0)};
  ::umask(inherited.umask);
  sigset_t blocked;
  ::sigprocmask(SIG_BLOCK, nullptr, &blocked);
  for (int signal = 1; signal <= kStandardSignals; ++signal) {
    struct sigaction action{};
    ::sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) inherited.ignored_signals |= signal_bit(signal);
    if (::sigismember(&blocked, signal)) inherited.blocked_signals |= signal_bit(signal);
  }
  for (int resource = 0; resource < RLIM_NLIMITS; ++resource) {
    rlimit limit{};
    ::getrlimit(resource, &limit);
    inherited.resource_limits.insert(inherited.resource_limits.end(), {limit.rlim_cur, limit.rlim_max});
  }
  return inherited;
}

void InheritedState::lower_limit(int resource, uint64_t most) {
  for (uint64_t& limit : std::span{resource_limits}.subspan(2 * static_cast<size_t>(resource), 2))
    limit = std::min(limit, most);
}

void InheritedState::adopt() const {
  ::umask(umask);
  ::setpriority(PRIO_PROCESS, 0, niceness);
  for (size_t i = 0; i + 1 < resource_limits.size(); i += 2) {
    const auto resource = static_cast<int>(i / 2);
    rlimit limit{resource_limits[i], resource_limits[i + 1]};
    if (::setrlimit(resource, &limit) == 0 || ::getrlimit(resource, &limit) != 0) continue;
    limit.rlim_cur = std::min(resource_limits[i], limit.rlim_max);
    ::setrlimit(resource, &limit);
  }
  sigset_t blocked;
  ::sigemptyset(&blocked);
  for (int signal = 1; signal <= kStandardSignals; ++signal) {
    if (ignored_signals & signal_bit(signal)) std::signal(signal, SIG_IGN);
    if (blocked_signals & signal_bit(signal)) ::sigaddset(&blocked, signal);
  }
  ::sigprocmask(SIG_SETMASK, &blocked, nullptr);
}

void Launch::copy_terminal_from_caller() {
  if (terminal_streams.empty()) return;
  TerminalState state{};
  ::tcgetattr(terminal_streams.front(), &state.modes);
  ::ioctl(terminal_streams.front(), TIOCGWINSZ, &state.size);
  // The caller's terminal then stays as it is, and would process the output a second time.
  if (!has(terminal_streams, STDIN_FILENO) || !has(terminal_streams, STDOUT_FILENO))
    state.modes.c_oflag &= ~OPOST;
  terminal_state.assign(reinterpret_cast<const char*>(&state), sizeof state);
}

void Launch::set_up_terminal(int terminal) const {
  TerminalState state{};
  if (terminal_state.copy(reinterpret_cast<char*>(&state), sizeof state) != sizeof state) return;
  ::tcsetattr(terminal, TCSANOW, &state.modes);
  ::ioctl(terminal, TIOCSWINSZ, &state.size);
}

Error execute(const std::string& program, const Strings& arguments, const Environment& environment) {
  ::execve(program.c_str(), null_terminated(arguments).data(), null_terminated(environment.entries).data());
  return system_error(program);
}

}  // namespace gatesh::sandbox
