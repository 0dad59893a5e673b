// Makes sure that no sandboxed command wrote a version of a tracked file: it is in a commit of the person's,
// or at the tip of a remote's default branch that no command can have pushed to, or it stood in the work tree
// until a checkout replaced it.
//
// Commands can overwrite git's objects, so each one on the way from the commit is checked against its id.
#pragma once

#include <optional>
#include <string>

#include "base/gate/situation.h"
#include "runner/records/history/commit_ledger.h"
#include "runner/records/history/confined_git.h"

namespace gatesh {

class PersonsVersions {
 public:
  // The workspace must be a repository, and the context must outlive this.
  explicit PersonsVersions(const Context& context);

  [[nodiscard]] bool include(std::vector<FileVersion> versions) const;
  // For what a protected file holds now, which only the person can have written.
  void remember(const FileVersion& version) const;

 private:
  [[nodiscard]] bool is_in_any(const Strings& commits, const FileVersion& version) const;
  [[nodiscard]] std::string id_of(const std::string& type, const std::string& bytes) const;
  Result<std::string> checked_object(const std::string& type, const std::string& id) const;
  // Empty if the commit has no such file.
  Result<std::string> checked_id_at(std::string commit, std::string_view name) const;
  [[nodiscard]] Strings ask_remotes() const;

  const Context& context_;
  CommitLedger ledger_;
  undo::ConfinedGit git_{context_};
};

}  // namespace gatesh
