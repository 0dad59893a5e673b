// A repository's recent blocks, which its worktrees share. The file is replaced whole, so a reader needs no
// lock and a crash leaves the old one.
#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "runner/records/approvals/block.h"

namespace gatesh::approvals {

constexpr int64_t kBlockLastsDays = 7;

// `folder` is Places::project_state().
struct BlockList {
  std::string folder;
  std::vector<Block> blocks;  // the one that was last met comes last

  // One system call.
  [[nodiscard]] static bool may_hold_approvals(const std::string& folder);

  // Approvals that are past their time come back as lapsed.
  static Result<BlockList> read(const std::string& folder);
  // Every repository's that can be read. `state` is Places::state.
  [[nodiscard]] static std::vector<BlockList> read_all(const std::string& state);
  // With the folder's lock held since it was read. Drops the oldest blocks.
  Status save();

  [[nodiscard]] Block* find(std::string_view id);
  // Gives it an id, or counts it as a repeat of an unanswered one.
  Block& add(Block block);
};

}  // namespace gatesh::approvals
