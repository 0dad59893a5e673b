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

#include "base/diagnostics.h"
#include "base/files.h"
#include "base/messages.h"
#include "base/state_file.h"
#include "runner/authority/explain.h"
#include "runner/supervisor/housekeeping.h"
#include "runner/supervisor/session.h"
#include "sandbox/egress/network.h"

namespace gatesh {
namespace {

constexpr std::chrono::milliseconds kIdleTime = std::chrono::minutes{15};
constexpr time_t kSecondsBetweenTidyings = 3600;
constexpr int kInheritedLimits[] = {RLIMIT_NOFILE, RLIMIT_FSIZE, RLIMIT_CPU,
                                    RLIMIT_AS,     RLIMIT_DATA,  RLIMIT_NPROC};

// Nothing of the first caller's may linger on.
void shed_inherited_state() {
  ::prctl(PR_SET_NAME, "gatesh");
  ::umask(077);
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  for (int signal = 1; signal < NSIG; ++signal)
    std::signal(signal, signal == SIGPIPE || signal == SIGXFSZ ? SIG_IGN : SIG_DFL);
  for (const int resource : kInheritedLimits) {
    rlimit limit{};
    ::getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max;
    ::setrlimit(resource, &limit);
  }
  ::mallopt(M_ARENA_MAX, 2);
}

bool is_shortage(const Error& error) { return has(std::array{EMFILE, ENFILE, EAGAIN, ENOMEM}, error.code); }

// By a limit of its first caller's, under which it might judge worse than a later one could.
bool is_cramped() {
  constexpr rlim_t kAmple = 1024;
  return std::ranges::any_of(kInheritedLimits, [](int resource) {
    rlimit limit{};
    ::getrlimit(resource, &limit);
    return limit.rlim_max < (resource == RLIMIT_NOFILE || resource == RLIMIT_NPROC ? kAmple : RLIM_INFINITY);
  });
}

RunRequest run_request_of(DecideRequest asked, Ruling ruling) {
  std::string& text = std::get<ShellCommand>(asked.question).text;
  AuditRecord record = record_of(text, ruling, asked.context);
  record.id = std::move(asked.run->record_id);
  record.time = asked.run->record_time;
  return {.context = std::move(asked.context),
          .record = std::move(record),
          .launch = std::move(asked.run->launch),
          .text = std::move(text),
          .ruling = std::move(ruling)};
}

class Server {
 public:
  explicit Server(SupervisorSetUp set_up) { shared_.set_up = std::move(set_up); }

  [[noreturn]] void run() {
    if (const auto socket = entry_info(shared_.socket_path())) shared_.socket_inode = socket->st_ino;
    readiness_ = get_ready();
    // The next caller may find the cause mended.
    if (!readiness_) remove_socket();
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
    TRY(shared_.sandbox->tier()->shares_machine()
            ? network_.open_on_shared_machine()
            : network_.open([this](int family, int type) {
                return shared_.sandbox->open_socket(family, type | SOCK_NONBLOCK);
              }));
    TRY_ASSIGN(shared_.audit, PendingLog::open(shared_.set_up.state));
    // It is about to hold the person's secrets. Not sooner, since init's id maps would then be root's.
    TRY(checked(::prctl(PR_SET_DUMPABLE, 0), "prctl"));
    return shared_.judge.open_program();
  }

  void accept_connection() {
    UniqueFd socket{::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)};
    if (!socket) {
      if (readiness_) give_way();
      ::usleep(10'000);  // out of descriptors until some command ends
      return;
    }
    ucred peer{};
    socklen_t size = sizeof peer;
    if (::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != ::geteuid())
      return;
    const auto caller = std::make_shared<Channel>(std::move(socket));
    ++connections_;
    try {
      std::thread{[this, caller] {
        serve_guarded(*caller);
        --connections_;
      }}.detach();
    } catch (const std::system_error& problem) {
      --connections_;
      caller->limit_waiting(1);
      if (caller->receive_bytes())
        run_short(*caller, system_error("the supervisor cannot start a thread", problem.code().value()));
    }
  }

  void refuse_caller(const Channel& caller, const Error& error) const {
    diagnostics::note("refused a caller: ", error.cause);
    (void)send(caller, Progress{Progress::Kind::failed, 0, {printable(shared_.with_remedy(error).text())}});
  }

  void run_short(const Channel& caller, const Error& shortage) {
    if (has_answered_.exchange(true) && readiness_) give_way();
    refuse_caller(caller, readiness_ ? shortage : readiness_.error());
  }

  // A fault ends the connection, and its command with it, and nothing else.
  void serve_guarded(Channel& caller) {
    if (const Status served = guarded([&] { return serve(caller), Status{}; }); !served)
      refuse_caller(caller, served.error());
  }

  // Nothing if the caller had better decide by itself.
  std::optional<Decided> answer_question(const Channel& caller, const DecideRequest& asked) {
    if (!is_whole(asked.question) || !readiness_ || is_cramped_ ||
        asked.context.places.state != shared_.set_up.state)
      return std::nullopt;
    auto ruling =
        decide(asked.question, {.context = asked.context,
                                .judge = shared_.judge,
                                .purpose = asked.purpose,
                                .jobs = [&] { return processes_of(asked.context.conversation, shared_); },
                                .while_waiting = [&caller] { return !caller.has_news(); }});
    if (!ruling && is_shortage(ruling.error())) return std::nullopt;
    return ruling ? Decided{*std::move(ruling)} : Decided{ruling.error()};
  }

  void serve(Channel& caller) {
    diagnostics::follow(shared_.set_up.state);
    auto request = receive<Request>(caller);
    for (; request && std::holds_alternative<DecideRequest>(request->message);
         request = receive<Request>(caller)) {
      auto& asked = std::get<DecideRequest>(request->message);
      std::vector<UniqueFd> streams = std::move(request->descriptors);
      auto decided = answer_question(caller, asked);
      if (!decided || !send(caller, *decided)) return;
      if (auto* ruling = std::get_if<Ruling>(&*decided); ruling && asked.run && RunAtOnce::follows(*ruling))
        return serve_command(std::move(caller), run_request_of(std::move(asked), std::move(*ruling)),
                             std::move(streams));
    }
    if (!request && request.error().code == EMFILE) run_short(caller, request.error());
    if (!request) return;
    if (std::holds_alternative<StopRequest>(request->message)) end();
    if (std::holds_alternative<ListRequest>(request->message))
      (void)send(caller, summary());
    else if (!readiness_)
      refuse_caller(caller, readiness_.error());
    else
      serve_command(std::move(caller), std::get<RunRequest>(std::move(request->message)),
                    std::move(request->descriptors));
  }

  void serve_command(Channel caller, RunRequest request, std::vector<UniqueFd> streams) {
    if (!request.ruling.allows()) return refuse_caller(caller, {.cause = "that command was not allowed"});
    if (!suits(request) || !shared_.audit->is_in_place()) give_way();
    Session session{shared_, std::move(caller), std::move(request)};
    admit();
    if (const Status prepared = guarded([&session] { return session.prepare(); }); !prepared) {
      --shared_.starting;
      if (has_answered_.exchange(true)) give_way();
      return session.fail(prepared.error());
    }
    has_answered_ = true;
    session.run(std::move(streams));
    session.tidy_up();
    if (shared_.is_cut_off()) give_way();
    if (const time_t now = std::time(nullptr);
        now >= next_tidying_ && next_tidying_.exchange(now + kSecondsBetweenTidyings) <= now)
      keep_house(shared_.set_up.state, now);
  }

  // A hard limit of the first caller's cannot be shed, and would hold for every later command.
  [[nodiscard]] bool suits(const RunRequest& request) const {
    return request.context.places.state == shared_.set_up.state &&
           std::ranges::all_of(kInheritedLimits, [&](int resource) {
             const uint64_t wanted = request.launch.inherited.resource_limits.at(2 * resource + 1);
             return wanted <= inherited_.resource_limits.at(2 * resource + 1);
           });
  }

  // Never returns once the supervisor has begun to end, and then the caller starts another.
  void admit() {
    const std::scoped_lock lock{ending_};
    ++shared_.starting;
  }

  // Ends, unless that would end a job. Callers who have not been answered then start a new supervisor.
  void give_way() {
    const std::scoped_lock lock{ending_};
    if (!has_jobs()) end();
  }

  bool has_jobs() {
    const std::scoped_lock lock{shared_.mutex};
    return shared_.starting > 0 || !std::ranges::all_of(shared_.sessions, &Session::is_spent);
  }

  SandboxSummary summary() {
    SandboxSummary summary{.supervisor = ::getpid(), .profile = shared_.set_up.profile};
    if (shared_.sandbox) {
      summary.tier = shared_.sandbox->tier()->name();
      summary.why_this_tier = shared_.sandbox->why_this_tier();
    }
    const std::scoped_lock lock{shared_.mutex};
    for (const Session* session : shared_.sessions)
      if (JobSummary job = session->summary(); !job.processes.empty()) summary.jobs.push_back(std::move(job));
    return summary;
  }

  // Under the lock that callers take to start a supervisor, so that only our own can be removed.
  void remove_socket() const {
    const auto folder = open_file(shared_.set_up.folder, O_RDONLY | O_DIRECTORY);
    if (!folder || !take_lock(folder->get(), shared_.set_up.folder, std::chrono::seconds{2})) return;
    if (!shared_.is_cut_off()) ::unlink(shared_.socket_path().c_str());
  }

  [[noreturn]] void end() {
    ending_.lock();
    diagnostics::note("ending");
    remove_socket();
    if (shared_.sandbox) shared_.sandbox->stop();
    // Each session logs how its command ended.
    for (int waits = 0; waits < 2000 && has_sessions(); ++waits) ::usleep(1000);
    ::_exit(0);
  }

  bool has_sessions() {
    const std::scoped_lock lock{shared_.mutex};
    return !shared_.sessions.empty();
  }

  egress::Network network_;
  Supervisor shared_{.network = &network_};
  Status readiness_;
  UniqueFd listener_{kListenerDescriptor};
  const sandbox::InheritedState inherited_ = sandbox::InheritedState::of_this_process();
  const bool is_cramped_ = is_cramped();
  std::atomic<int> connections_ = 0;
  bool was_busy_ = false;
  // A new supervisor would do no better for the caller who has just started this one, but may for others.
  std::atomic<bool> has_answered_ = false;
  std::atomic<time_t> next_tidying_ = 0;
  std::recursive_mutex ending_;
};

}  // namespace

bool Supervisor::is_cut_off() const {
  const auto socket = entry_info(socket_path());
  return socket ? socket->st_ino != socket_inode : errno == ENOENT;
}

Error Supervisor::with_remedy(Error error) const {
  if (error.remedy.empty() && is_shortage(error))
    error.remedy = "end some jobs (`gatesh ps`, `gatesh stop`), or raise the limits that `ulimit -a` shows";
  return is_disk_full(error.code) || contains(error.cause, set_up.state) ? with_state_remedy(error) : error;
}

Result<int> supervise() {
  shed_inherited_state();
  TRY(checked(::fcntl(kListenerDescriptor, F_SETFD, FD_CLOEXEC),
              "the supervisor is started by gatesh itself"));
  TRY_ASSIGN(const std::string bytes, read_all(UniqueFd{kSetUpDescriptor}.get(), kMebibyte));
  TRY_ASSIGN(SupervisorSetUp set_up, from_wire<SupervisorSetUp>(bytes));
  diagnostics::follow(set_up.state);
  Server{std::move(set_up)}.run();
}

}  // namespace gatesh
