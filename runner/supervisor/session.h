// One command, from its request until its last process has ended. Two threads take turns at it: the
// receiver's answers watched calls, and the one in run() hears everything else and keeps time.
#pragma once

#include <atomic>
#include <chrono>
#include <optional>

#include "runner/supervisor/calls.h"
#include "runner/supervisor/supervisor.h"
#include "runner/supervisor/turns.h"
#include "sandbox/limits/watchdog.h"
#include "sandbox/watch/receiver.h"

namespace gatesh {

class Session {
 public:
  Session(Supervisor& supervisor, Channel tracee, RunRequest request)
      : supervisor_{supervisor}, caller_{std::move(tracee)}, request_{std::move(request)} {}

  // Finds the command a place in the sandbox. Its caller hears nothing yet.
  Status prepare();
  // Returns when the command's last process has ended.
  void run(std::vector<UniqueFd> streams);
  // In place of run().
  void fail(const Error& error);
  // What can wait until nobody does.
  void tidy_up();

  // From any thread, with the supervisor's mutex held.
  [[nodiscard]] JobSummary summary() const;
  [[nodiscard]] const std::string& conversation() const { return request_.context.conversation; }
  [[nodiscard]] bool is_spent() const { return has_finished_ && job_->processes(1).empty(); }

 private:
  using Clock = std::chrono::steady_clock;

  Status start(std::vector<UniqueFd> streams);
  [[nodiscard]] sandbox::TrackedTest tracked_test() const;
  Status watch(std::unique_lock<Turns>& turn);
  void answer(const sandbox::Notification& call);
  [[nodiscard]] Clock::time_point next_look();
  void abandon(const Error& fault);
  // During a long wait for a verdict on one of its programs. False once it has none left.
  bool keep_listening();
  void hear_caller();
  // False once the keeper has gone.
  bool hear_keeper();
  void begin_ending(int signal);
  void pass_deadline();
  void keep_time();
  void enforce_limits();
  void tell_now(const std::string& line, const sandbox::Tracee& process) const;
  void finish(int wait_status);
  void report(Progress progress);

  Supervisor& supervisor_;
  Channel caller_;
  RunRequest request_;
  std::optional<PendingLog::Ticket> ticket_;
  std::optional<sandbox::Job> job_;
  Turns turns_;
  // The network's threads ask too, and must leave the session alone.
  Asker asker_{supervisor_, request_, [this] { return !turns_.is_ours() || keep_listening(); }};
  CommandNetwork network_{supervisor_,
                          request_,
                          {.tell = std::bind_front(&Session::tell_now, this),
                           .offer_approval = std::bind_front(&Asker::offer_host, &asker_)}};
  MaskedOutput output_{request_.context};
  std::optional<CallAnswerer> calls_;
  std::optional<sandbox::Watchdog> watchdog_;
  std::optional<std::string> passed_limit_;

  Clock::time_point started_ = Clock::now();
  std::optional<Clock::time_point> deadline_;
  // Told to end, so its background jobs go too.
  bool is_ending_ = false;
  bool has_timed_out_ = false;
  bool is_concluding_ = false;
  std::atomic<bool> has_finished_ = false;

  // watch() sleeps until then, or until this is rung.
  Clock::time_point alarm_;
  UniqueFd bell_;
  bool is_watched_ = true;
  Status last_answer_;  // an error is for watch() to act on
  std::optional<sandbox::Receiver> receiver_;
};

}  // namespace gatesh
