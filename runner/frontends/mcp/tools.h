// Carries out the calls, any number at once, and keeps the background jobs.
#pragma once

#include <poll.h>

#include <list>
#include <span>

#include "runner/frontends/mcp/child.h"

namespace gatesh::mcp {

constexpr uint64_t kDefaultTimeoutMilliseconds = 120'000;
constexpr size_t kMostJobs = 32;

class Tools {
 public:
  // `options` are the person's, from the server's command line, and name the workspace.
  Tools(ShellInvocation options, Places places, const Environment& environment);

  void obey(Order order);

  // What to wait for, and then the same entries as poll() left them.
  [[nodiscard]] std::vector<pollfd> watched() const;
  [[nodiscard]] Clock::time_point next_deadline() const;
  void advance(std::span<const pollfd> events);

  [[nodiscard]] std::vector<std::pair<Ticket, CallResult>> take_replies() {
    return std::exchange(replies_, {});
  }

 private:
  struct Waiter {
    Ticket ticket = 0;
    Clock::time_point until = Clock::time_point::max();
  };
  struct Task {
    CallArguments call;
    std::unique_ptr<Child> child;
    int64_t started = 0;           // milliseconds since 1970, as blocks count them
    std::optional<Ticket> ticket;  // of the call that started it, until that is answered
    uint64_t job = 0;              // once it runs in the background
    std::vector<Waiter> waiters;
    bool was_stopped = false;
  };

  Status begin(Ticket ticket, const CallArguments& call);
  Status start(Ticket ticket, const CallArguments& call);
  Status resume(Order order);
  void cancel(Ticket ticket);
  void answer_calls();
  void forget_old_tasks();

  [[nodiscard]] CallResult first_reply(Task& task);
  [[nodiscard]] CallResult job_reply(Task& task);
  [[nodiscard]] std::optional<Elicitation> question_after(const Task& task, const GateReport& report) const;

  ShellInvocation options_;
  Places places_;
  Strings secrets_;
  bool is_attended_;
  std::list<Task> tasks_;
  uint64_t last_job_ = 0;
  Strings declined_causes_;
  std::vector<std::pair<Ticket, CallResult>> replies_;
};

}  // namespace gatesh::mcp
