// A container's files are its own, except in the folders of this machine that it is given with `-v`.
#pragma once

#include <string>
#include <vector>

#include "classifier/effects/call.h"

namespace gatesh::effects {

class BindMounts {
 public:
  // Made before the container's command is followed. `arguments` is null when the call starts no container.
  BindMounts(Call& call, const Arguments* arguments);

  // Restates what that command deletes or overwrites in a writable mount as done to this machine's files.
  void bring_effects_home() const;

 private:
  struct Mount {
    std::string outside;
    std::string inside;
  };

  Walker& walker_;
  size_t first_effect_;
  std::string folder_;  // where the container's command starts
  std::vector<Mount> mounts_;
};

}  // namespace gatesh::effects
