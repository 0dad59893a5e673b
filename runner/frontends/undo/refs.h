// A repository's refs and stashes, read from a ref snapshot, in either of git's formats.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/frontends/undo/tree.h"

namespace gatesh::undo {

constexpr std::string_view kStashRef = "refs/stash";
constexpr std::string_view kSymbolicRefMark = "ref: ";

struct Stash {
  std::string commit;
  std::string message;

  bool operator==(const Stash& other) const { return commit == other.commit; }
};

struct Refs {
  struct Ref {
    std::string value;    // an object's id, or kSymbolicRefMark and a name
    int64_t written = 0;  // the time of the file that holds it
  };
  std::map<std::string, Ref> by_name;  // without kStashRef
  std::vector<Stash> stashes;          // oldest first
  int64_t stashes_written = 0;

  // Empty if there is no such ref.
  [[nodiscard]] std::string value_of(const std::string& name) const;
};

// An empty value is no ref. A stash's name is kStashRef, and it is either made or dropped.
struct RefChange {
  std::string name;
  std::string before;
  std::string after;
  std::string message;  // a stash's
};

[[nodiscard]] std::vector<RefChange> ref_changes(const Refs& before, const Refs& after);

// Reads each snapshot once.
class RefReader {
 public:
  Result<const Refs*> read(const Store& store, const std::string& snapshot);
  // Goes by way of a snapshot.
  Result<const Refs*> read_present(const Store& store, const std::string& git_folder);

 private:
  std::map<std::string, Refs> known_;
};

struct RefPlan {
  Refs target;
  std::map<std::string, std::string> left;  // why, by name
};

// A ref goes back only from where a move left it, unless `is_forced`. A stash stays if it is by one of
// `unfinished`, whose files have not all gone back: it may be all that is left of them.
Result<RefPlan> plan_refs(const Refs& present, const std::vector<GitMove>& moves, RefReader& reader,
                          bool is_forced, const std::set<const PastEntry*>& unfinished = {});

// "branch main", "tag v1", "stash", "HEAD".
[[nodiscard]] std::string ref_title(std::string_view name);
// "1a2b3c4", "main", "nothing".
[[nodiscard]] std::string short_value(std::string_view value);

}  // namespace gatesh::undo
