// One command's processes, as the supervisor holds them.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/channel.h"
#include "sandbox/inside/protocol.h"
#include "sandbox/launch.h"
#include "sandbox/view/view.h"
#include "sandbox/watch/listener.h"

namespace gatesh::sandbox {

class Job {
 public:
  // Starts a keeper in the view, and under it a process that has its filter and waits for start().
  static Result<Job> seat(const std::shared_ptr<const View>& view, bool has_terminal);

  // False if another command has killed the waiting processes.
  [[nodiscard]] bool is_unharmed() const { return !keeper_.has_news(); }

  Status start(const Launch& launch, std::span<const UniqueFd> descriptors) const;

  // Call when report_fd() is readable. It is an error once the keeper has gone, which it does after the
  // command's last process.
  Result<JobReport> receive_report() const;
  [[nodiscard]] int report_fd() const { return keeper_.fd(); }

  void signal_first_process(int signal) const;
  void signal_group(int signal) const;
  void signal_all(int signal) const;
  // Returns when none is left, however fast they fork.
  void kill_all() const;

  [[nodiscard]] std::vector<pid_t> processes(size_t enough = SIZE_MAX) const;
  [[nodiscard]] pid_t first_process() const { return first_process_; }
  [[nodiscard]] const Listener& listener() const { return listener_; }
  [[nodiscard]] const View& view() const { return *view_; }
  // The master side of the private terminal, or -1.
  [[nodiscard]] int terminal() const { return terminal_.get(); }

 private:
  std::shared_ptr<const View> view_;
  Channel keeper_;
  pid_t keeper_pid_ = 0;
  pid_t first_process_ = 0;
  Listener listener_;
  UniqueFd terminal_;
};

// The next Reply on the channel, with its error as ours.
Result<Parcel<Reply>> await_reply(const Channel& channel);

}  // namespace gatesh::sandbox
