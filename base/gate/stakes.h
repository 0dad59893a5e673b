// What a command would send away or destroy, in enough detail to tell later whether that has changed.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/text.h"

namespace gatesh {

struct Stake {
  static constexpr int64_t kAgeUnknown = INT64_MAX;

  bool is_sent = false;  // or else destroyed
  std::string name;      // "notes/plan.md", "main to origin/main"
  std::string digest;
  Strings details;                // commits, or the lines of a message
  int64_t changed = kAgeUnknown;  // milliseconds since 1970

  void serialize(auto& archive) { archive(is_sent, name, digest, details, changed); }
};

struct Stakes {
  std::vector<Stake> list;
  Strings blind_spots;  // what no look at this machine can tell, a sentence each
  std::string failure;  // why the list is not whole

  void serialize(auto& archive) { archive(list, blind_spots, failure); }
};

}  // namespace gatesh
