// Which files undo looks after, and what they are to it.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "base/old_version.h"
#include "base/text.h"

namespace gatesh::undo {

// The letter is the journal's.
enum class Area : char {
  working = 'w',
  git = 'g',          // in a git folder
  rebuildable = 'r',  // looks like dependencies or build output: the first to give way when room is short
};

using PathTest = std::function<bool(const std::string& path)>;
// For each, whether git has it. May be slow.
using GitTest = std::function<std::vector<bool>(const std::vector<OldVersion>&)>;

struct Scope {
  Strings roots;           // the writable and granted paths
  std::string git_folder;  // the workspace's, whatever it is called
  // Each test may be left empty, which means no.
  GitTest git_has;
  PathTest holds_tracked;                // git tracks something in the folder
  PathTest is_unwanted;                  // the person has asked for it to go
  std::function<bool()> may_lose_files;  // the person has approved destroying what cannot be kept
  PathTest is_guarded;                   // programs outside the sandbox trust it
};

// The outermost folder of the path, or the file itself, whose name is one that tools give to what they can
// make again. Empty if there is none below `root`.
[[nodiscard]] std::string_view rebuildable_part(std::string_view path, std::string_view root);

// Such as `node_modules`: nobody would give a folder of their own that name.
[[nodiscard]] bool is_tools_folder(std::string_view name);

constexpr std::array<std::string_view, 3> kJournalEndings{"-wal", "-journal", "-shm"};
// The path without the ending that SQLite gives its journals.
[[nodiscard]] std::string_view database_of(std::string_view path);

// Answers for one command, looking at each folder once.
class Areas {
 public:
  explicit Areas(const Scope& scope) : scope_{&scope} {}

  [[nodiscard]] bool covers(const std::string& path) const;
  [[nodiscard]] Area of(const std::string& path, bool is_folder = false);
  // What was moved here is worth keeping, whatever it and the folders around it are called.
  void insist_on(const std::string& path);
  // For a file that looks rebuildable and cannot be kept as such. True if git tracks something in its folder,
  // which then counts as working files.
  bool reconsider(const std::string& path);

 private:
  Area of_folder(std::string_view folder);
  [[nodiscard]] bool holds_tracked(const std::string& folder) const {
    return scope_->holds_tracked && scope_->holds_tracked(folder);
  }

  const Scope* scope_;
  std::map<std::string, Area, std::less<>> known_;
  std::set<std::string> reconsidered_;
};

}  // namespace gatesh::undo
