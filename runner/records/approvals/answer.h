// What the person says. Only call these for words that cannot be the agent's.
#pragma once

#include <string>
#include <string_view>

#include "runner/records/approvals/block.h"
#include "runner/settings/places.h"

namespace gatesh::approvals {

enum class Answer {
  no,
  once,
  always,  // also keeps the block's lasting settings, for its repository
};

struct Located {
  std::string folder;  // of its list
  Block block;
};

// Looks among this repository's blocks, then among all. An empty id is this repository's latest block.
// The error is ENOENT if there is no such block.
Result<Located> locate(const Places& places, std::string_view given);
Result<Block> find_block(const Places& places, std::string_view id);

// Returns the block as it now is. Any answer ends its conversation's falling back.
Result<Block> answer(const Places& places, std::string_view id, Answer given);

// The person has written a new message. Not needed for messages that reach the gate as intents.
Status person_spoke(const Places& places, const std::string& conversation);

// An error inside a sandbox, whose own state folder is not the real one.
Status expect_outside_sandbox(std::string_view what_cannot_be_done);

}  // namespace gatesh::approvals
