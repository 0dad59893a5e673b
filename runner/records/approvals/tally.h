// Falling back: one conversation's count of blocks, and whether `auto` has dropped to `manual` for it.
#pragma once

#include <string>
#include <vector>

#include "runner/settings/context.h"

namespace gatesh::approvals {

constexpr size_t kMostBlocksInARow = 3;
constexpr size_t kMostBlocksInAll = 20;

struct Tally {
  std::string conversation;
  std::string workspace;
  Strings in_a_row;  // causes, so that retries count once
  Strings in_all;
  std::string heard;  // a digest of the person's last message, as of the last block
  // Why its file could not be read. The count is then unknown, and taken to be too high.
  std::string damage;
  int64_t written =
      0;  // by read_tallies(). None is written once it has fallen back, so this says when it did

  [[nodiscard]] bool has_fallen_back() const {
    return !damage.empty() || in_a_row.size() >= kMostBlocksInARow || in_all.size() >= kMostBlocksInAll;
  }
  // "3 blocks in a row".
  [[nodiscard]] std::string why_fallen_back() const;
  void count(const std::string& cause);
  // The person has answered or spoken.
  void forgive();

  bool operator==(const Tally&) const = default;
};

// Only in `auto`, with a conversation id, and not under `ci`.
[[nodiscard]] bool can_fall_back(const Context& context);
[[nodiscard]] bool has_fallen_back(const Context& context);

// As it stands once the context's intents have been heard. One system call if nothing was ever counted.
[[nodiscard]] Tally read_tally(const Context& context);

// `folder` is Places::project_state(). Writing needs its FolderLock.
[[nodiscard]] Tally read_tally(const std::string& folder, const std::string& conversation);
[[nodiscard]] std::vector<Tally> read_tallies(const std::string& folder);
Status write_tally(const std::string& folder, const Tally& tally);

}  // namespace gatesh::approvals
