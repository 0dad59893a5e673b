#include "runner/frontends/report/recent_blocks.h"

#include "runner/frontends/report/words.h"
#include "runner/records/approvals/block_list.h"

namespace gatesh::report {

Result<std::vector<approvals::Block>> recent_blocks(const Places& places, const AuditFilter& filter) {
  using approvals::Block;
  TRY_ASSIGN(approvals::BlockList own, approvals::BlockList::read(places.project_state()));
  std::vector<Block> blocks = std::move(own.blocks);
  if (filter.workspace.empty()) {
    for (approvals::BlockList& list : approvals::BlockList::read_all(places.state))
      if (list.folder != own.folder) std::ranges::move(list.blocks, std::back_inserter(blocks));
    std::ranges::stable_sort(blocks, {}, &Block::last);
  }
  std::erase_if(blocks, [&filter](const Block& block) {
    return block.last < filter.since || !is_one_of(filter.conversation, {"", block.conversation});
  });
  return blocks;
}

std::string waiting_sentence(size_t count) {
  if (count == 0) return "Nothing waits for you.";
  return concat(counted(count, "block"), count == 1 ? " waits" : " wait", " for your answer.");
}

}  // namespace gatesh::report
