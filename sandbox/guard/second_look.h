// Checks again when a command ends. A program can win the race against the check on its call, and some
// files get their contents only after that call.
//
// The person may be changing the same files from outside, so a change is put down to the command only if
// it happened just as one of its calls went ahead. Even then the file is moved aside, never deleted.
#pragma once

#include <cstdint>
#include <map>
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
  // The command is about to write this git file, or has had these contents approved for it.
  void expect(const std::string& path, std::string approved);

  [[nodiscard]] std::vector<Refusal> look();

 private:
  struct Period {
    int64_t first;
    int64_t last;
  };
  [[nodiscard]] bool was_changed_by_command(const std::string& path) const;
  [[nodiscard]] std::optional<Refusal> set_aside(const std::string& path) const;

  const View& view_;
  std::string aside_folder_;
  std::vector<Period> busy_;  // milliseconds since 1970
  bool has_news_ = false;
  std::map<std::string, std::string> git_files_;  // what each may hold
  Strings written_;
};

}  // namespace gatesh::sandbox
