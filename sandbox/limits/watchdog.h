// Holds one command to its limits on processes and memory. It looks more often the nearer the command could
// be to one, and not at all during the first milliseconds, so short commands cost nothing.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include <deque>
#include "sandbox/job.h"
#include "sandbox/limits.h"
#include "sandbox/limits/cgroup.h"

namespace gatesh::sandbox {

// Far above a real build, and below what the machine can take.
[[nodiscard]] Limits default_limits();

class Watchdog {
 public:
  using Clock = std::chrono::steady_clock;

  Watchdog(const Job& job, const Limits& limits) : job_{job}, limits_{limits} {}

  [[nodiscard]] Clock::time_point next_look() const { return next_look_; }

  // Names the limit that has been passed, if one has. Stopping the command is the caller's job.
  [[nodiscard]] std::optional<std::string> look();

  // When the command has ended: the limit that the kernel enforced, if it seems to have. `written` are files
  // that the command had open for writing.
  [[nodiscard]] std::optional<std::string> explain_ending(int wait_status,
                                                          const std::deque<std::string>& written) const;

 private:
  [[nodiscard]] std::string passed_processes() const;
  [[nodiscard]] std::string passed_memory() const;

  const Job& job_;
  Limits limits_;
  Clock::time_point next_look_ = Clock::now() + std::chrono::milliseconds{20};
  bool has_sought_cgroup_ = false;
  std::optional<Cgroup> cgroup_;
};

}  // namespace gatesh::sandbox
