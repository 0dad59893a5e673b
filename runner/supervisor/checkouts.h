// Lets git check out the person's own versions of editors' and agents' files, which stay shut to every
// command. git is told that its unlink worked, and writes a draft in memory. By its next call the draft is
// whole, and the supervisor puts it in place, if no command wrote that content and it changes no powers.
#pragma once

#include <optional>

#include "runner/authority/persons_versions.h"
#include "runner/supervisor/safety_net.h"
#include "sandbox/guard/file_guard.h"

namespace gatesh {

class Checkouts {
 public:
  // All must outlive it.
  Checkouts(const RunRequest& request, const Asker& asker, sandbox::FileGuard& guard, SafetyNet& undo)
      : request_{request}, asker_{asker}, guard_{guard}, undo_{undo} {
    note_grant(request.ruling.grant());
  }

  // For each further one that the command earns.
  void note_grant(const Grant& grant) const;

  // Call for each file call. Nothing if it is no matter of such a file.
  [[nodiscard]] std::optional<sandbox::CallResponse> answer(const sandbox::FileCall& call,
                                                            const sandbox::Tracee& tracee);
  // When none of the command's processes is left.
  void conclude();

 private:
  struct Change {
    std::string path;
    pid_t thread = 0;
    UniqueFd draft;  // none for a removal
    mode_t mode = 0;
  };

  void note_ref_change(const std::string& path);
  [[nodiscard]] bool is_checking_out(const sandbox::Tracee& tracee) const;
  [[nodiscard]] sandbox::CallResponse stand_in_for(const sandbox::FileCall& call,
                                                   const sandbox::Tracee& tracee);
  Status carry_out(const Change& change);
  Status change_entry(const sandbox::FileCall& call, pid_t thread, const std::string& text = {});

  const RunRequest& request_;
  const Asker& asker_;
  sandbox::FileGuard& guard_;
  SafetyNet& undo_;
  std::optional<Change> pending_;
  std::map<std::string, UniqueFd> claims_;  // by git folder; see CommitLedger
};

}  // namespace gatesh
