// Undo, as one running command meets it. A command that changes no file pays nothing for it.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <memory>

#include "runner/supervisor/asker.h"
#include "sandbox/watch/file_call.h"

namespace gatesh {

class SafetyNet {
 public:
  // For a line of a live shell, which has no ending of its own to carry notes.
  using LateTeller = std::function<void(const std::string& note)>;

  // The first two must outlive it.
  SafetyNet(const RunRequest& request, const Asker& asker, LateTeller tell_late);
  ~SafetyNet();

  // An error's code is what the call must fail with: it would destroy what cannot be kept.
  Status before(const sandbox::FileCall& call, pid_t thread);

  // For a granted path that the command made in its private home, and that has now been moved out.
  void note_delivery(const std::string& path);

  // Answers `gatesh undo` in the sandbox: see lost_and_found.h. Nothing for any other call.
  [[nodiscard]] std::optional<sandbox::CallResponse> hand_out(const sandbox::FileCall& call);

  // Call look_again() by this time. Calling it sooner does nothing.
  [[nodiscard]] std::chrono::steady_clock::time_point next_look() const;
  void look_again();

  // When the command's first process has ended: says what it destroyed, and what it was not allowed to.
  void conclude(Progress& progress, AuditRecord& record);
  // When its last has, or a line of a live shell. The gate then knows whose work the changed files are.
  void end_entry();
  // Holds the store to its limits. May take a while, so it is for when nobody waits.
  void tidy_store();

  // For a shell that runs many commands: starts a new entry under the id and text of `next`.
  void start_entry(const AuditRecord& next);

  // Whether this command made the person's file or folder at the clean path, and all that is in it.
  [[nodiscard]] bool has_made(const std::string& path);

 private:
  struct Parts;
  Parts& parts();

  const RunRequest& request_;
  const Asker& asker_;
  LateTeller tell_late_;
  std::unique_ptr<Parts> parts_;
  bool has_concluded_ = false;
};

}  // namespace gatesh
