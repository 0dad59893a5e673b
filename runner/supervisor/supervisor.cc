#include "runner/supervisor/supervisor.h"

#include <malloc.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

#include "base/files.h"
#include "base/messages.h"
#include "runner/supervisor/session.h"
#include "sandbox/egress/network.h"

namespace gatesh {
namespace {

constexpr std::chrono::milliseconds kIdleTime = std::chrono::minutes{15};

// Nothing of the first caller's may linger on.
void shed_callers_heritage() {
  ::prctl(PR_SET_NAME, "gatesh");
  ::umask(077);
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  for (int signal = 1; signal < NSIG; ++signal)
    std::signal(signal, signal == SIGPIPE || signal == SIGXFSZ ? SIG_IGN : SIG_DFL);
  for (const int resource : {RLIMIT_NOFILE, RLIMIT_FSIZE, RLIMIT_CPU, RLIMIT_AS, RLIMIT_DATA, RLIMIT_NPROC}) {
    rlimit limit{};
    ::getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max;
    ::setrlimit(resource, &limit);
  }
  ::mallopt(M_ARENA_MAX, 2);
}

class Server {
 public:
  explicit Server(SupervisorSetUp set_up) { shared_.set_up = std::move(set_up); }

  [[noreturn]] void run() {
    socket_identity_ = sandbox::identify({socket_path()});
    readiness_ = get_ready();
    std::array<pollfd, 3> watched{
        {{listener_.get(), POLLIN}, {readiness_ ? shared_.sandbox->end_notice() : -1, POLLIN}}};
    for (;;) {
      watched[2] = {network_.loop.first_use_notice(), POLLIN};
      // One that could not start stays only to tell those who are waiting why.
      const int ready = ::poll(watched.data(), watched.size(), readiness_ ? kIdleTime.count() : 50);
      if (watched[1].revents || (ready == 0 && connections_ == 0 && !std::exchange(was_busy_, false))) end();
      if (ready == 0) was_busy_ = connections_ > 0;
      if (watched[2].revents) network_.loop.start();
      if (watched[0].revents) accept_connection();
    }
  }

 private:
  Status get_ready() {
    TRY_ASSIGN(shared_.sandbox,
               sandbox::Sandbox::start(shared_.set_up.folder + "/stage", shared_.set_up.devices));
    TRY(shared_.sandbox->tier() == sandbox::Tier::landlock
            ? network_.open_on_shared_machine()
            : network_.open([this](int family, int type) {
                return shared_.sandbox->open_socket(family, type | SOCK_NONBLOCK);
              }));
    TRY_ASSIGN(shared_.audit, PendingLog::open(shared_.set_up.state));
    return {};
  }

  void accept_connection() {
    UniqueFd socket{::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)};
    if (!socket) {
      ::usleep(10'000);  // out of descriptors until some command ends
      return;
    }
    ucred peer{};
    socklen_t size = sizeof peer;
    if (::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != ::geteuid())
      return;
    ++connections_;
    try {
      std::thread{[this, caller = Channel{std::move(socket)}]() mutable {
        serve(std::move(caller));
        --connections_;
      }}.detach();
    } catch (const std::system_error&) {
      --connections_;  // no thread to be had: the caller tries again
    }
  }

  void serve(Channel caller) {
    auto request = receive<Request>(caller);
    if (!request) return;
    if (std::holds_alternative<StopRequest>(request->message)) end();
    if (std::holds_alternative<ListRequest>(request->message)) {
      (void)send(caller, summary());
    } else if (!readiness_) {
      (void)send(caller, Progress{Progress::Kind::failed, 0, {printable(readiness_.error().text())}});
    } else {
      Session{shared_, std::move(caller), std::get<RunRequest>(std::move(request->message))}.run(
          std::move(request->descriptors));
    }
  }

  SandboxSummary summary() {
    SandboxSummary summary{.supervisor = ::getpid(), .profile = shared_.set_up.profile};
    if (shared_.sandbox) {
      summary.tier = name_of(shared_.sandbox->tier());
      summary.why_this_tier = shared_.sandbox->why_this_tier();
    }
    const std::scoped_lock lock{shared_.mutex};
    for (const Session* session : shared_.sessions)
      if (JobSummary job = session->summary(); !job.processes.empty()) summary.jobs.push_back(std::move(job));
    return summary;
  }

  [[noreturn]] void end() {
    ending_.lock();
    // Under the lock that callers take to start a supervisor, so that only our own socket can be removed.
    if (const auto folder = open_file(shared_.set_up.folder, O_RDONLY | O_DIRECTORY)) {
      ::flock(folder->get(), LOCK_EX);
      if (sandbox::identify({socket_path()}) == socket_identity_) ::unlink(socket_path().c_str());
    }
    if (shared_.sandbox) shared_.sandbox->stop();
    // Each session logs how its command ended.
    for (int waits = 0; waits < 2000 && has_sessions(); ++waits) ::usleep(1000);
    ::_exit(0);
  }

  bool has_sessions() {
    const std::scoped_lock lock{shared_.mutex};
    return !shared_.sessions.empty();
  }

  [[nodiscard]] std::string socket_path() const {
    return concat(shared_.set_up.folder, '/', shared_.set_up.socket);
  }

  egress::Network network_;
  Supervisor shared_{.network = &network_};
  Status readiness_;
  UniqueFd listener_{kListenerDescriptor};
  std::vector<sandbox::FileIdentity> socket_identity_;
  std::atomic<int> connections_ = 0;
  bool was_busy_ = false;
  std::mutex ending_;
};

}  // namespace

Result<int> supervise() {
  shed_callers_heritage();
  TRY(checked(::fcntl(kListenerDescriptor, F_SETFD, FD_CLOEXEC),
              "the supervisor is started by gatesh itself"));
  TRY_ASSIGN(const std::string bytes, read_all(UniqueFd{kSetUpDescriptor}.get(), kMebibyte));
  TRY_ASSIGN(SupervisorSetUp set_up, from_wire<SupervisorSetUp>(bytes));
  Server{std::move(set_up)}.run();
}

}  // namespace gatesh
