// Confinement for a helper that only looks at files, and what it starts. It can change nothing, reach no
// network or other process, and read nothing that is hidden.
//
// Landlock can only open, so whatever lies around a hidden path is opened entry by entry. Names and sizes
// stay visible everywhere. Where the kernel has no Landlock, a mount namespace covers the hidden paths
// instead.
#pragma once

#include <ctime>
#include <map>
#include <string>
#include <vector>

#include "base/fd.h"
#include "base/result.h"
#include "base/text.h"

namespace gatesh::sandbox {

class ReadOnlyJail {
 public:
  // Clean paths, which need not exist. `kept` stay readable although they may be within a hidden one.
  // `program` is the helper's own file.
  static Result<ReadOnlyJail> prepare(const Strings& hidden, const Strings& kept, int program);

  // For a child, between fork and exec.
  Status enter() const;

  // False once a file has come that should be readable and is not, or the other way round.
  [[nodiscard]] bool is_current();

 private:
  // A folder with something hidden in or beneath it, as it was.
  struct Split {
    std::string path;
    std::map<std::string, bool, std::less<>> marked;  // names: true if hidden, false if on the way there
    std::map<std::string, ino_t> entries;             // all but the hidden ones
    timespec changed{};
  };

  Status open_around(const std::string& folder, std::span<const std::string> hidden);
  [[nodiscard]] bool is_current(Split& split) const;
  Status cover_hidden() const;

  UniqueFd ruleset_;  // none without Landlock
  Strings hidden_;
  std::vector<std::pair<std::string, ino_t>> kept_;
  std::vector<Split> splits_;
};

}  // namespace gatesh::sandbox
