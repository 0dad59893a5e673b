// What commands have left in a workspace's private /tmp, which nobody sees from outside.
#pragma once

#include <string>
#include <vector>

#include "runner/settings/places.h"

namespace gatesh::report {

// One name at the top of it.
struct Leftover {
  std::string folder;  // where that /tmp really is
  std::string name;
  uint64_t files = 0;
  uint64_t bytes = 0;
  int64_t changed = 0;  // the latest of its files', in milliseconds since 1970
};

// Those with a file that has changed since then, oldest first.
[[nodiscard]] std::vector<Leftover> find_leftovers(const Places& places, int64_t since);

}  // namespace gatesh::report
