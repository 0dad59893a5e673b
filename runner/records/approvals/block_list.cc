#include "runner/records/approvals/block_list.h"

#include <chrono>
#include <functional>

#include "base/files.h"
#include "base/state_file.h"
#include "runner/records/approvals/formats.h"
#include "runner/records/approvals/held_command.h"
#include "runner/records/audit/record.h"

namespace gatesh::approvals {
namespace {

using State = Block::State;

constexpr size_t kMostBlocks = 200;
constexpr size_t kMostCommandBytes = kMebibyte;
constexpr int64_t kBlockLastsMilliseconds = kBlockLastsDays * 24 * 3600 * 1000;

std::string blocks_file(const std::string& folder) { return folder + "/blocks.json"; }

// Exists whenever the list holds an approval, so that other commands need not read the list.
std::string approvals_marker(const std::string& folder) { return folder + "/has-approvals"; }

// By what is stored of them.
bool is_same_approval(const Approval& one, const Approval& other) {
  return one.verdicts == other.verdicts && one.starts == other.starts &&
         to_json(one.grant) == to_json(other.grant);
}

bool is_repeat(const Block& block, const Block& earlier) {
  return block.state == earlier.state && block.key == earlier.key && block.scripts == earlier.scripts &&
         is_same_approval(block.approval, earlier.approval) && block.cause() == earlier.cause() &&
         block.conversation == earlier.conversation;
}

}  // namespace

std::string_view name_of(State state) {
  constexpr std::string_view kNames[] = {"waiting", "approved", "used", "lapsed", "declined", "denied"};
  return kNames[static_cast<size_t>(state)];
}

std::string Block::harm() const {
  const auto names = category_names();
  const auto kind = static_cast<Category>(std::ranges::find(names, category) - names.begin());
  if (kind == Category::none || kind > Category::gate_tamper) return "";
  // "`…` would VERB WHAT, why"
  std::string_view what = reason;
  if (const size_t at = what.find(" would "); at != std::string_view::npos)
    what.remove_prefix(what.find(' ', at + 7) + 1);
  return digest(what.substr(0, what.find(',')), 16);
}

bool Block::is_past_its_time() const {
  return std::abs(milliseconds_now() - answered) > kApprovalLastsMinutes * 60'000;
}

bool BlockList::may_hold_approvals(const std::string& folder) {
  return entry_info(approvals_marker(folder)).has_value();
}

Result<BlockList> BlockList::read(const std::string& folder) {
  BlockList list{folder};
  TRY(load(blocks_file(folder), list.blocks));
  const int64_t now = milliseconds_now();
  std::erase_if(list.blocks, [now](const Block& block) {
    return now - std::max(block.last, block.answered) > kBlockLastsMilliseconds;
  });
  for (Block& block : list.blocks)
    if (block.state == State::approved && block.is_past_its_time()) block.state = State::lapsed;
  return list;
}

std::vector<BlockList> BlockList::read_all(const std::string& state) {
  std::vector<BlockList> lists;
  for (const std::string& name : list_folder(state + "/projects").value_or({}))
    if (auto list = read(concat(state, "/projects/", name))) lists.push_back(*std::move(list));
  return lists;
}

Status BlockList::save() {
  size_t count = blocks.size();
  size_t bytes = 0;
  for (const Block& block : blocks) bytes += block.command.size();
  // A flood of blocks must not push out what the person has approved.
  std::erase_if(blocks, [&](const Block& block) {
    if (block.state == State::approved || (count <= kMostBlocks && bytes <= kMostCommandBytes)) return false;
    --count;
    bytes -= block.command.size();
    return true;
  });
  const bool has_approvals = std::ranges::count(blocks, State::approved, &Block::state) > 0;
  if (has_approvals && !may_hold_approvals(folder))
    TRY(with_state_remedy(open_file(approvals_marker(folder), O_WRONLY | O_CREAT | O_EXCL)));
  TRY(store(blocks_file(folder), blocks));
  drop_held_commands(folder, blocks);
  if (!has_approvals) (void)remove_tree(approvals_marker(folder));
  return {};
}

Block* BlockList::find(std::string_view id) {
  const auto found = std::ranges::find(blocks, id, &Block::id);
  return found == blocks.end() ? nullptr : &*found;
}

Block& BlockList::add(Block block) {
  block.first = block.last = milliseconds_now();
  const auto earlier = std::ranges::find_if(blocks, std::bind_front(is_repeat, std::cref(block)));
  if (earlier != blocks.end()) {
    block.id = earlier->id;
    block.first = earlier->first;
    block.count = earlier->count + 1;
    block.lasting = earlier->lasting;
    blocks.erase(earlier);
  }
  for (int attempt = 0; block.id.empty() || find(block.id); ++attempt)
    block.id = digest(concat(block.key, block.last, attempt), 4);
  return blocks.emplace_back(std::move(block));
}

}  // namespace gatesh::approvals
