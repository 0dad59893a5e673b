// Tells the commits that the person's own git put a ref on from those that a sandboxed command did, which can
// forge a commit and any ref. A ref that has moved while no command was moving refs is the person's doing.
// Only ids are kept, so packing and pruning change nothing.
#pragma once

#include <string>

#include "base/fd.h"
#include "base/result.h"
#include "base/text.h"

namespace gatesh {

class CommitLedger {
 public:
  // `git_folder` is the one that the repository's worktrees share.
  CommitLedger(const std::string& state, std::string git_folder);

  // Call before a command first changes a ref, and keep the result until end_changes().
  [[nodiscard]] UniqueFd begin_changes() const;
  // When none of that command's processes is left.
  void end_changes(UniqueFd claim) const;

  // Those that refs are at, and the last few that they were at. Tags' own ids are among them.
  [[nodiscard]] Strings persons_commits() const;
  // For a commit that is known by other means, or the id of a file's version that the person had.
  void add_persons(const std::string& id) const;

  // A command that may push can put what it likes on a remote. That holds until the person next fetches
  // something, and so takes in whatever is there.
  void note_push() const;
  [[nodiscard]] bool may_have_pushed() const;

 private:
  enum class Step { look, begin };
  // Sorts the refs' values that are new since the last time, and returns the person's.
  Result<Strings> update(Step step, UniqueFd& claim, const std::string& vouched = {}) const;
  // The ledger's next lines, for refs that are at `ids`.
  [[nodiscard]] Strings sort_ids(std::string_view ledger, const Strings& ids,
                                 const std::string& vouched) const;
  // Takes the claim or lets go of it. True if no command has one afterwards.
  Result<bool> settle_claim(Step step, UniqueFd& claim) const;

  std::string folder_;
  std::string git_folder_;
};

}  // namespace gatesh
