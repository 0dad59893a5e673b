// Tells which program a file really is, when a command runs a copy or a link of it under another name.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "base/walls.h"

namespace gatesh {

class ProgramNames {
 public:
  // `called` unless the file is one of the system's programs, and that has no such name.
  [[nodiscard]] std::string true_name(int file, std::string_view called);

 private:
  std::once_flag listed_;
  std::multimap<off_t, std::string> system_programs_;  // by size
};

}  // namespace gatesh
