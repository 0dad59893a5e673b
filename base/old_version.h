// A version that a file has had. The undo store asks whether git has it too.
#pragma once

#include <cstdint>
#include <string>

namespace gatesh {

struct OldVersion {
  std::string path;
  std::string copy;  // a file with its bytes, if there is one
  uint64_t size = 0;
  int64_t modified = 0;  // nanoseconds since 1970

  void serialize(auto& archive) { archive(path, copy, size, modified); }
};

}  // namespace gatesh
