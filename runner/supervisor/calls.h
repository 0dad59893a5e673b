// Answers the system calls that one command's processes stop at.
#pragma once

#include <deque>
#include <span>

#include "runner/supervisor/checkouts.h"
#include "runner/supervisor/granting.h"
#include "runner/supervisor/masked_output.h"
#include "runner/supervisor/network.h"
#include "runner/supervisor/program_gate.h"
#include "runner/supervisor/safety_net.h"
#include "runner/supervisor/supervisor.h"
#include "sandbox/guard/file_guard.h"
#include "sandbox/guard/hard_links.h"

namespace gatesh {

class CallAnswerer {
 public:
  CallAnswerer(Supervisor& supervisor, const RunRequest& request, const sandbox::Job& job,
               std::span<const UniqueFd> streams, CommandNetwork& network, Asker& asker,
               MaskedOutput& output);

  void answer(const sandbox::Notification& notification);

  // When the command's first process has ended: checks again, and adds what the caller should be told.
  void conclude(Progress& progress);
  // And when its last one has.
  void conclude_background_jobs();

  [[nodiscard]] SafetyNet& undo() { return undo_; }
  // The last few files that were opened for writing, if there is a limit on their size.
  [[nodiscard]] const std::deque<std::string>& written() const { return written_; }
  void note_written(std::string path);

 private:
  sandbox::CallResponse decide(const sandbox::Notification& notification);
  sandbox::CallResponse decide_on_file(const sandbox::FileCall& call, const sandbox::Tracee& tracee);
  Status unshare(const sandbox::FileCall& call, pid_t thread);
  void check_afterwards();

  Supervisor& supervisor_;
  const RunRequest& request_;
  const sandbox::Job& job_;
  CommandNetwork& network_;
  Asker& asker_;
  MaskedOutput& output_;
  Granting granting_{supervisor_, request_, job_.view(), network_, asker_};
  sandbox::FileGuard files_;
  sandbox::HardLinks links_;
  SafetyNet undo_;
  Checkouts checkouts_{request_, asker_, files_, undo_};
  ProgramGate programs_;
  std::deque<std::string> written_;
  Strings pretences_;
  Strings unshared_;
  std::string failure_to_unshare_;
  const uint64_t started_ = supervisor_.sandbox->listings().now();
  bool has_jobs_ = true;  // at the last check
  bool has_changed_root_ = false;
  bool has_outdated_survey_ = false;
};

}  // namespace gatesh
