// How much one workspace's undo store may hold.
#pragma once

#include <cstdint>

namespace gatesh::undo {

struct StoreLimits {
  uint64_t size = uint64_t{4} << 30;                  // bytes
  uint64_t age = uint64_t{30} * 24 * 60 * 60 * 1000;  // milliseconds

  void serialize(auto& archive) { archive(size, age); }
};

}  // namespace gatesh::undo
