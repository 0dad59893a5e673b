// Checks again when a command ends. A program can win the race against the check on its call, and some
// files get their contents only after that call.
//
// The person may be changing the same files from outside, and nothing tells who wrote a file. A change is put
// down to the command if the command named that very file. Otherwise it must have come just as one of the
// command's calls went ahead, and the command must have been refused at a protected path before, as one that
// is racing the check nearly always is. Even then the file is moved aside, never deleted.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "sandbox/guard/refusal.h"
#include "sandbox/view/view.h"

namespace gatesh::sandbox {

class SecondLook {
 public:
  SecondLook(const View& view, std::string aside_folder);

  // A call that might change any file is about to go ahead.
  void note_call();
  void note_refusal() { has_been_refused_ = true; }
  // The command is about to put `file` at this git file's path, or to write it there. `before` is what it
  // held.
  void expect(const std::string& path, const std::string& file, std::string before);
  // The supervisor has checked what it is about to make there.
  void accept(const std::string& path) { accepted_.insert(path); }
  // A folder is about to move, with any such files in it.
  void follow(const std::string& from, const std::string& to);

  [[nodiscard]] std::vector<Refusal> look();

 private:
  struct Period {
    int64_t first;
    int64_t last;
  };
  enum class Blame { none, perhaps, command };
  struct Expected {
    FileIdentity file;  // all zero for one that is yet to be made
    int64_t time;
  };
  [[nodiscard]] bool holds_nothing_planted(const std::string& folder, int depth = 0) const;
  [[nodiscard]] Blame blame_for(const std::string& path) const;
  [[nodiscard]] std::optional<Refusal> deal_with(const std::string& path, Blame blame) const;

  const View& view_;
  std::string aside_folder_;
  std::vector<Period> busy_;  // milliseconds since 1970
  bool has_news_ = false;
  bool has_written_in_place_ = false;             // and may go on writing, with no further call
  std::map<std::string, std::string> git_files_;  // what each may hold
  std::map<std::string, Expected> expected_;
  std::set<std::string> accepted_;
  bool has_been_refused_ = false;
};

}  // namespace gatesh::sandbox
