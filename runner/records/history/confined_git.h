// git, for gatesh's own use. It can write only in the repository's git folder, and has no network. It is
// shown an empty work tree, so that no filter applies, and its hooks and fsmonitor are off.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "base/process.h"
#include "runner/settings/context.h"
#include "sandbox/undo/store.h"

namespace gatesh::undo {

// By path: its lines in `git ls-files --stage`, of which a conflict has several.
using IndexEntries = std::map<std::string, Strings>;

class ConfinedGit {
 public:
  // `program` may be empty, for none. Working files go in `store`.
  ConfinedGit(std::string program, std::string git_folder, const Store& store,
              std::chrono::seconds patience = std::chrono::minutes{1});
  // For the workspace's repository, which it must have, and for questions that somebody waits on.
  explicit ConfinedGit(const Context& context);
  ConfinedGit(const ConfinedGit&) = delete;
  ConfinedGit& operator=(const ConfinedGit&) = delete;
  ~ConfinedGit();

  // Its output. Any status but 0 is an error.
  Result<std::string> change(const Strings& arguments, std::string input = {}) const;
  // Likewise, but it can write nothing.
  Result<std::string> ask(const Strings& arguments, std::string input = {}) const;
  // `fill` writes the index's bytes to a descriptor.
  Result<IndexEntries> read_index(const std::function<Status(int file, const std::string& name)>& fill) const;

 private:
  Result<std::string> run(const Strings& arguments, std::string input, const std::string& index,
                          bool may_write) const;

  std::string program_;
  std::string folder_;
  std::string scratch_;
  std::chrono::seconds patience_;
};

// Those of the words, or lines, that stand in a text file of the workspace's last commit. None if that cannot
// be found out in a few seconds.
[[nodiscard]] Strings find_committed_words(const Strings& words, const Context& context);

}  // namespace gatesh::undo
