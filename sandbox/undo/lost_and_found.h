// What `gatesh undo` can have inside the sandbox: copies of the files that its conversation destroyed. It
// writes them back itself, and so within the same walls as any other program.
//
// It opens, for writing, paths that only the supervisor knows:
//   kLostAndFound            a line for each such file
//   kLostAndFound/ID/STEP    the contents of one
#pragma once

#include <span>

#include "base/walls.h"
#include "sandbox/undo/store.h"

namespace gatesh::undo {

constexpr std::string_view kLostAndFound = "/dev/gatesh-undo";

// One line of the list.
struct Findable {
  std::string id;
  std::string command;
  uint64_t step = 0;
  int64_t time = 0;
  std::string path;
  uint32_t mode = 0;
  uint64_t size = 0;
  int64_t modified = 0;
  std::string link_text;

  auto fields() { return std::tie(id, command, step, time, path, mode, size, modified, link_text); }
};

// Where a lost file belongs. One that was moved, and then had another take its place, goes back to its old
// name.
[[nodiscard]] const std::string& home_of(const Step& loss, std::span<const Step> steps);

struct LostAndFound {
  struct Found {
    UniqueFd contents;
    // None for the list.
    Stamp version;
    std::string home;
  };

  Store store;
  std::string conversation;
  const Walls& walls;

  Result<Found> open(std::string_view path) const;
};

}  // namespace gatesh::undo
