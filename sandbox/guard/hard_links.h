// pnpm, uv and conda install by hard link, so a file in the workspace can be the very file in their store and
// in the project next door. No mount or Landlock rule tells its names apart. So before such a file changes,
// its name is given a copy. Links that commands made lead nowhere else, and work as usual.
#pragma once

#include <string>

#include "base/walls.h"
#include "sandbox/undo/dir_entry.h"
#include "sandbox/watch/file_call.h"

namespace gatesh::sandbox {

class HardLinks {
 public:
  // `log` is the file that lists the links which commands have made.
  HardLinks(const Walls& walls, std::string log) : walls_{walls}, log_{std::move(log)} {}

  // Call before the link is made.
  void note_link(const FileCall& call) const;

  // Whether the call would change a file that has names which commands did not give it.
  [[nodiscard]] bool reaches_other_names(const FileCall& call) const;

 private:
  [[nodiscard]] bool are_all_names_known(const std::string& path, nlink_t names) const;

  const Walls& walls_;
  std::string log_;
};

// Puts a copy of the file in its place, with the same times, and the mode that the call would leave.
Status break_hard_link(const FileCall& call);

}  // namespace gatesh::sandbox
