// Which files undo looks after.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "base/text.h"

namespace gatesh::undo {

using PathTest = std::function<bool(const std::string& path)>;

struct Scope {
  Strings roots;  // the writable and granted paths
  // Each test may be left empty, which means no.
  PathTest is_surely_rebuildable;  // of a folder: nothing in it is kept
  PathTest may_be_lost;            // of a file that could not be kept: destroying it is not refused
  PathTest is_guarded;             // programs outside the sandbox trust it
};

// Answers for one command, asking about each folder once.
class Reach {
 public:
  explicit Reach(const Scope& scope) : scope_{&scope} {}

  [[nodiscard]] bool is_in_roots(const std::string& path) const;
  [[nodiscard]] bool includes(const std::string& path);

  // What was moved here is worth keeping, whatever the folders around it are called.
  void insist_on(const std::string& path);
  // git's index is going, and only it could tell which folders hold tracked files.
  void stop_judging() { is_judging_ = false; }

 private:
  bool skips(std::string_view folder);

  const Scope* scope_;
  std::map<std::string, bool, std::less<>> skipped_;
  bool is_judging_ = true;
};

}  // namespace gatesh::undo
