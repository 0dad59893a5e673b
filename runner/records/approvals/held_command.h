// What it takes to run a blocked command later. Unlike its block this is exact, secrets and all, so it has a
// file of its own, which goes when the block does.
#pragma once

#include <string>

#include "base/environment.h"
#include "base/gate/stakes.h"
#include "base/result.h"
#include "runner/records/approvals/block.h"

namespace gatesh::approvals {

struct HeldCommand {
  std::string key;       // its block's
  std::string obstacle;  // why it cannot be run later; then nothing else is set
  Strings words;         // gatesh's own command line
  Environment environment;
  Strings withheld;  // the names of the variables that were left out of that
  std::string
      examined;  // the text that `stakes` are of: the command's, and that of a program that it started
  Stakes stakes;
};

// `folder` is Places::project_state(). Writing needs its FolderLock.
Status hold_command(const std::string& folder, const std::string& id, const HeldCommand& command);
// ENOENT if the block has none.
Result<HeldCommand> read_held_command(const std::string& folder, const Block& block);
// All but those of the blocks that could still run.
void drop_held_commands(const std::string& folder, const std::vector<Block>& blocks);

}  // namespace gatesh::approvals
