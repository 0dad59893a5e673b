#include "runner/supervisor/session.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "base/exit_status.h"
#include "base/files.h"
#include "base/messages.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "runner/settings/neighbours.h"
#include "runner/supervisor/home.h"
#include "runner/supervisor/redirect.h"
#include "runner/supervisor/setting.h"
#include "sandbox/kernel/descriptors.h"
#include "sandbox/kernel/mounts.h"

namespace gatesh {
namespace {

constexpr std::chrono::seconds kTimeToCleanUp{1};
constexpr int kExitTimedOut = 124;  // as with timeout(1)

// For a command whose own folder has been deleted: in a folder that exists, `rm -r *` would find something.
// It has the same `..` if commands may write there.
Result<UniqueFd> make_deleted_folder(const RunRequest& request, const sandbox::View& view) {
  const Walls& walls = request.context.situation.walls;
  const std::string name = ".gatesh-" + request.record.id;
  const auto make_in = [&](const std::string& path) -> Result<UniqueFd> {
    TRY_ASSIGN(const UniqueFd above, sandbox::open_within(view.root.get(), path, O_PATH | O_DIRECTORY));
    TRY(checked(::mkdirat(above.get(), name.c_str(), 0700), path));
    auto made = open_file(name, O_PATH | O_DIRECTORY | O_NOFOLLOW, 0, above.get());
    TRY(checked(::unlinkat(above.get(), name.c_str(), AT_REMOVEDIR), path));
    return made;
  };
  if (const std::string parent{parent_path(request.launch.folder)}; is_within_any(parent, walls.write))
    if (auto made = make_in(parent)) return made;
  return make_in(walls.replaces_folders ? "/tmp" : walls.private_tmp);
}

// So that a background job never blocks on a terminal that nobody reads any more.
bool discard_output(int terminal) {
  std::array<char, 4096> chunk;
  return ::read(terminal, chunk.data(), chunk.size()) > 0 || errno == EAGAIN;
}

// Higher statuses say that it was ended, or never started.
bool is_programs_own_failure(int wait_status) {
  return WIFEXITED(wait_status) && WEXITSTATUS(wait_status) > 0 && WEXITSTATUS(wait_status) < kExitTimedOut;
}

}  // namespace

void Session::run(std::vector<UniqueFd> streams) {
  const CommandAtWork at_work{request_.context.places};
  if (const Status started = guarded([&] { return start(std::move(streams)); }); !started) {
    fail(started.error());
    --supervisor_.starting;
    return;
  }
  std::unique_lock lock{supervisor_.mutex};
  const auto entry = supervisor_.sessions.insert(supervisor_.sessions.end(), this);
  --supervisor_.starting;
  lock.unlock();
  {
    std::unique_lock turn{turns_};
    if (const Status watched = guarded([&] { return watch(turn); }); !watched) abandon(watched.error());
    is_watched_ = false;
  }
  receiver_.reset();
  lock.lock();
  supervisor_.sessions.erase(entry);
}

// With nobody left to answer its calls, the command cannot go on.
void Session::abandon(const Error& fault) {
  job_->kill_all();
  if (!has_finished_) fail(fault);
}

void Session::tidy_up() {
  is_concluding_ = true;
  supervisor_.sandbox->prepare_spare(job_->view().confinement, tracked_test());
  supervisor_.judge.warm_up(request_.context.situation.walls);
  if (calls_) calls_->undo().tidy_store();
}

// With no answer the file is left in view, where the rule still guards it and git does not miss it.
sandbox::TrackedTest Session::tracked_test() const {
  return [this](const std::string& path) { return asker_.ask(query::IsTracked{path}).value_or(true); };
}

Status Session::prepare() {
  TRY(copy_persons_settings(request_.context));
  release_made_paths(request_.ruling.grant(), request_.context.situation.walls);
  if (supervisor_.sandbox->tier()->shares_machine())
    TRY(redirect_private_folders(request_.context, request_.ruling.grant(), request_.text));
  TRY_ASSIGN(job_, supervisor_.sandbox->take_job(confinement_of(request_), tracked_test(),
                                                 !request_.launch.terminal_streams.empty()));
  return {};
}

Status Session::start(std::vector<UniqueFd> streams) {
  sandbox::Launch& launch = request_.launch;
  bell_ = UniqueFd{::eventfd(0, EFD_CLOEXEC)};
  TRY(checked(bell_.get(), "eventfd"));
  TRY(output_.interpose(request_.ruling.grant(), launch.descriptors, streams));
  calls_.emplace(supervisor_, request_, *job_, streams, network_, asker_, output_);
  launch.environment = environment_of(request_);
  const Limits& limits = request_.context.config.limits;
  watchdog_.emplace(*job_, limits);
  if (limits.time) deadline_ = started_ + std::chrono::milliseconds{*limits.time};
  if (limits.file_size) {
    launch.inherited.lower_limit(RLIMIT_FSIZE, *limits.file_size);
    for (size_t i = 0; i < streams.size(); ++i)
      if (launch.descriptors.at(i) != STDIN_FILENO)
        calls_->note_written(read_link(descriptor_path(streams[i].get())).value_or(""));
  }
  if (launch.is_folder_gone) {
    TRY_ASSIGN(streams.emplace_back(), make_deleted_folder(request_, job_->view()));
  }
  TRY(send(caller_, Progress{}, job_->terminal() < 0 ? std::vector<int>{} : std::vector{job_->terminal()}));
  // Only now: until it has been accepted, the caller may give the command to another supervisor.
  TRY_ASSIGN(ticket_, supervisor_.audit->begin(request_.record));
  TRY(job_->start(launch, streams));
  return {};
}

Status Session::watch(std::unique_lock<Turns>& turn) {
  // The start of bash is a watched call, so nothing has run yet.
  TRY(receiver_.emplace(job_->listener(), std::bind_front(&Session::answer, this)).start());
  output_.begin();
  for (bool has_terminal = job_->terminal() >= 0;;) {
    std::array<pollfd, 4> watched{{{bell_.get(), POLLIN},
                                   {job_->report_fd(), POLLIN},
                                   {caller_.fd(), POLLIN},
                                   {has_terminal && !caller_ ? job_->terminal() : -1, POLLIN}}};
    alarm_ = next_look();
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(alarm_ - Clock::now()).count();
    turn.unlock();
    ::poll(watched.data(), watched.size(), static_cast<int>(std::max<int64_t>(wait, 0)));
    turn.lock();
    TRY(last_answer_);
    if (eventfd_t rings = 0; watched[0].revents) ::eventfd_read(bell_.get(), &rings);
    if (watched[1].revents && !hear_keeper()) return {};
    // The other thread may have heard it meanwhile.
    if (watched[2].revents && caller_ && caller_.has_news()) hear_caller();
    if (watched[3].revents) has_terminal = discard_output(job_->terminal());
    keep_time();
    calls_->undo().look_again();
  }
}

void Session::answer(const sandbox::Notification& call) {
  const std::scoped_lock turn{turns_};
  if (!is_watched_ || !last_answer_) return;
  last_answer_ = guarded([&] {
    calls_->answer(call);
    return Status{};
  });
  constexpr std::chrono::milliseconds kRounding{2};
  if (const Clock::time_point due = next_look(); !last_answer_ || due + kRounding < alarm_) {
    alarm_ = due;
    ::eventfd_write(bell_.get(), 1);
  }
}

Session::Clock::time_point Session::next_look() {
  return std::min(
      {watchdog_->next_look(), calls_->undo().next_look(), deadline_.value_or(Clock::time_point::max())});
}

bool Session::keep_listening() {
  if (!watchdog_ || is_concluding_) return true;  // no process waits for this answer
  if (caller_ && caller_.has_news()) hear_caller();
  keep_time();
  return job_->listener().has_callers();
}

void Session::keep_time() {
  if (deadline_ && Clock::now() >= *deadline_) pass_deadline();
  if (Clock::now() >= watchdog_->next_look()) enforce_limits();
}

void Session::enforce_limits() {
  auto passed = watchdog_->look();
  if (has_finished_ && supervisor_.is_cut_off())
    passed = printable(supervisor_.set_up.folder) +
             " was removed, so no command can reach this job. It was stopped.";
  if (!passed) return;
  // With the caller gone, a background job's own standard error is the only place left to say why.
  const std::vector<pid_t> first = job_->processes(1);
  if (has_finished_ && !first.empty())
    sandbox::write_for(first.front(), STDERR_FILENO, concat("gatesh: ", *passed, '\n'));
  passed_limit_ = passed;
  job_->kill_all();
}

void Session::hear_caller() {
  const auto notice = receive<SignalNotice>(caller_);
  if (!notice) {
    // A caller that was killed takes its command's whole tree with it.
    caller_.close();
    if (!has_finished_) job_->kill_all();
    return;
  }
  const int signal = notice->message.signal;
  if (has_finished_) return;
  if (signal == SIGUSR1 || signal == SIGUSR2 || signal == SIGALRM)
    job_->signal_first_process(signal);
  else
    job_->signal_group(signal);
  is_ending_ |= signal == SIGTERM || signal == SIGHUP;
}

bool Session::hear_keeper() {
  const auto news = job_->receive_report();
  if (!news) {
    supervisor_.sandbox->kill_strays(*job_);
    if (!passed_limit_)
      passed_limit_ = "the sandbox was ended or harmed while the command ran, and the command with it.";
    if (!has_finished_) finish(SIGKILL);
    calls_->conclude_background_jobs();
    network_.conclude_background_jobs();
    return false;
  }
  if (has_finished_) return true;
  if (news->error)
    fail(*news->error);
  else if (WIFSTOPPED(news->wait_status))
    (void)send(caller_, Progress{Progress::Kind::stopped, news->wait_status});
  else
    finish(news->wait_status);
  return true;
}

void Session::begin_ending(int signal) {
  is_ending_ = true;
  job_->signal_all(signal);
  deadline_ = Clock::now() + kTimeToCleanUp;
}

void Session::pass_deadline() {
  deadline_.reset();
  if (has_timed_out_ || has_finished_) return job_->kill_all();
  has_timed_out_ = true;
  begin_ending(SIGTERM);
}

void Session::tell_now(const std::string& line, const sandbox::Tracee& process) const {
  if (has_finished_ || !send(caller_, Progress{.kind = Progress::Kind::note, .notes = {line}}))
    process.write(STDERR_FILENO, concat("gatesh: ", line, '\n'));
}

void Session::finish(int wait_status) {
  is_concluding_ = true;
  deadline_.reset();
  if (is_ending_) begin_ending(SIGTERM);
  Progress progress{Progress::Kind::ended, wait_status};
  if (has_timed_out_) {
    progress.wait_status = W_EXITCODE(kExitTimedOut, 0);
    progress.notes.push_back(concat("the command ran past its time limit of ",
                                    *request_.context.config.limits.time, " ms, and was stopped"));
  }
  if (!passed_limit_) passed_limit_ = watchdog_->explain_ending(wait_status, calls_->written());
  if (passed_limit_) progress.notes.push_back(*passed_limit_);
  // Nobody may be reading any more, once the command has been told to end.
  output_.catch_up([this] { return !is_ending_ && !caller_.has_news(); });
  if (output_.has_masked()) progress.notes.emplace_back(kMaskingNote);
  if (is_programs_own_failure(progress.wait_status) && receiver_->may_have_failed_a_call())
    progress.notes.emplace_back(
        "a signal came while a file call waited for the sandbox. If the error is EINTR (\"Interrupted system "
        "call\"), that is why, and the command can be run again.");
  calls_->conclude(progress);
  asker_.end_line();
  request_.record.network = network_.conclude(progress);
  calls_->undo().conclude(progress, request_.record);
  report(std::move(progress));
  is_concluding_ = false;
}

void Session::fail(const Error& error) {
  report({Progress::Kind::failed,
          W_EXITCODE(kExitFailed, 0),
          {printable(supervisor_.with_remedy(error).text())}});
}

void Session::report(Progress progress) {
  has_finished_ = true;
  AuditRecord& record = request_.record;
  if (WIFSIGNALED(progress.wait_status))
    record.signal = WTERMSIG(progress.wait_status);
  else
    record.exit_status = WEXITSTATUS(progress.wait_status);
  record.duration = std::chrono::duration_cast<std::chrono::microseconds>(Clock::now() - started_).count();
  const auto answer = [&](const Status& logged) {
    if (!logged) add_once(progress.notes, printable(logged.error().text()));
    (void)send(caller_, progress);
  };
  if (ticket_)
    supervisor_.audit->finish(*ticket_, record, answer);
  else
    answer(supervisor_.audit->append(record));
}

JobSummary Session::summary() const {
  const AuditRecord& record = request_.record;
  return {record.id, record.command, record.time, has_finished_, job_->processes()};
}

std::vector<OwnProcess> processes_of(const std::string& conversation, Supervisor& supervisor) {
  std::vector<OwnProcess> processes;
  const std::scoped_lock lock{supervisor.mutex};
  for (const Session* session : supervisor.sessions) {
    if (conversation.empty() || session->conversation() != conversation) continue;
    for (const pid_t process : session->summary().processes) {
      const std::string folder = concat("/proc/", process);
      std::string words = read_file(folder + "/cmdline").value_or("").substr(0, 1024);
      std::ranges::replace(words, '\0', ' ');
      // A shell's words are the command that asks, or name programs that have ended.
      if (words.starts_with("bash ")) continue;
      processes.push_back({std::string{trim(read_file(folder + "/comm").value_or(""))}, std::move(words),
                           read_link(folder + "/cwd").value_or("")});
    }
  }
  return processes;
}

}  // namespace gatesh
