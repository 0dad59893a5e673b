#pragma once

#include <string>

#include "base/files.h"

namespace gatesh {

// Differs from one build of gatesh to the next, as what they pass in base/wire.h's format may.
[[nodiscard]] inline const std::string& build_identity() {
  static const std::string identity = [] {
    const struct stat program = target_info("/proc/self/exe").value_or<struct stat>({});
    return concat(program.st_ino, '-', program.st_mtim.tv_sec, '-', program.st_mtim.tv_nsec);
  }();
  return identity;
}

}  // namespace gatesh
