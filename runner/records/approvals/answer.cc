#include "runner/records/approvals/answer.h"

#include "base/files.h"
#include "base/state_file.h"
#include "runner/records/approvals/block_list.h"
#include "runner/records/approvals/describe.h"
#include "runner/records/approvals/saved_choices.h"
#include "runner/records/approvals/tally.h"
#include "sandbox/kernel/filter.h"

namespace gatesh::approvals {
namespace {

using State = Block::State;

Error no_such_block(std::string cause) {
  return {.cause = std::move(cause), .remedy = "see gatesh denied", .code = ENOENT};
}

Status forgive_conversation(const std::string& folder, const std::string& conversation) {
  Tally tally = read_tally(folder, conversation);
  tally.forgive();
  return write_tally(folder, tally);
}

Status keep_for_good(const Places& ours, const Located& located) {
  const Block& block = located.block;
  const std::string once = concat("`gatesh approve ", block.id, "` lets it through once");
  if (block.lasting.empty()) return Error{.cause = why_not_lasting(block), .remedy = once};
  if (block.workspace.empty())
    return Error{.cause = "it has no workspace to keep a rule for", .remedy = once};
  if (ours.project_state() == located.folder) return keep_lasting(ours, block.lasting);
  TRY_ASSIGN(Places theirs, find_places(Environment{{"HOME=" + ours.home}}, {.named = block.workspace}));
  theirs.state = ours.state;
  return keep_lasting(theirs, block.lasting);
}

}  // namespace

Result<Located> locate(const Places& places, std::string_view given) {
  const std::string id = to_lower(trim(given));
  TRY_ASSIGN(BlockList own, BlockList::read(places.project_state()));
  if (id.empty() && own.blocks.empty()) return no_such_block("nothing has been blocked here");
  if (id.empty()) return Located{own.folder, own.blocks.back()};
  if (const Block* block = own.find(id)) return Located{own.folder, *block};

  // The person's terminal need not be in the agent's folder.
  std::vector<Located> found;
  for (BlockList& list : BlockList::read_all(places.state))
    if (const Block* block = list.find(id)) found.push_back({list.folder, *block});
  if (found.empty()) return no_such_block("there is no block " + quoted_excerpt(id));
  if (found.size() == 1) return found.front();
  return Error{.cause = concat(id, " names blocks in both ", found[0].block.workspace, " and ",
                               found[1].block.workspace),
               .remedy = "choose one with --workspace"};
}

Result<Block> find_block(const Places& places, std::string_view id) {
  TRY_ASSIGN(Located located, locate(places, id));
  return std::move(located.block);
}

Result<Block> answer(const Places& places, std::string_view id, Answer given) {
  TRY_ASSIGN(const Located located, locate(places, id));
  TRY_ASSIGN(const FolderLock lock, FolderLock::take(located.folder));
  TRY_ASSIGN(BlockList list, BlockList::read(located.folder));
  Block* block = list.find(located.block.id);
  if (!block) return no_such_block(concat("block ", located.block.id, " has just been dropped"));
  if (block->state == State::denied)
    return Error{.cause = concat(block->id, " cannot be approved: ", block->reason),
                 .remedy = why_not_lasting(*block)};
  // Repeating the command from the shell's history must not allow a second run by accident.
  if (id.empty() && given == Answer::once && block->state == State::used)
    return Error{.cause = concat("the latest block, ", block->id, ", has been approved and has run"),
                 .remedy = "name it to let it through again"};

  if (given != Answer::no && block->is_of(Category::registry))
    TRY(remember_hosts(places.state, block->registries));
  else if (given == Answer::always)
    TRY(keep_for_good(places, located));
  block->state = given == Answer::no ? State::declined : State::approved;
  block->answered = milliseconds_now();
  const Block answered = *block;
  TRY(list.save());
  TRY(forgive_conversation(located.folder, answered.conversation));
  return answered;
}

Status person_spoke(const Places& places, const std::string& conversation) {
  const std::string folder = places.project_state();
  const Tally tally = read_tally(folder, conversation);
  if (tally.in_all.empty() && tally.damage.empty()) return {};
  TRY_ASSIGN(const FolderLock lock, FolderLock::take(folder));
  return forgive_conversation(folder, conversation);
}

Status expect_outside_sandbox(std::string_view what_cannot_be_done) {
  if (!sandbox::is_inside_sandbox()) return {};
  return Error{.cause = concat(what_cannot_be_done, " from inside the sandbox"),
               .remedy = "the person can run this in their own terminal"};
}

}  // namespace gatesh::approvals
