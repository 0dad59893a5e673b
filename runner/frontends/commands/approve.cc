// `gatesh denied` and `gatesh approve`.
#include <map>
#include <ranges>

#include "runner/frontends/commands/commands.h"
#include "runner/frontends/report/words.h"
#include "runner/frontends/rerun/rerun.h"
#include "runner/records/approvals/answer.h"
#include "runner/records/approvals/block_list.h"
#include "runner/records/approvals/describe.h"
#include "runner/records/approvals/formats.h"
#include "runner/records/approvals/saved_choices.h"

namespace gatesh {
namespace {

using approvals::Block;

// One for each cause: its latest block, with the count of them all. The latest comes last.
std::vector<Block> group_repeats(std::vector<Block> blocks) {
  std::vector<Block> groups;
  std::map<std::string, size_t> index_of;
  for (Block& block : blocks | std::views::reverse) {
    const auto [known, is_new] = index_of.try_emplace(block.cause(), groups.size());
    if (is_new) {
      groups.push_back(std::move(block));
      continue;
    }
    Block& group = groups[known->second];
    group.count += block.count;
    group.first = std::min(group.first, block.first);
  }
  std::ranges::reverse(groups);
  return groups;
}

std::string denied_lines(const Block& block) {
  constexpr size_t kLongestListed = 200;
  std::string text = concat(block.id, "  ", name_of(block.state), ", ", approvals::age_of(block.last), " ago",
                            block.count > 1 ? concat(", ", block.count, " times") : "", "\n  $ ",
                            printable(report::shortened(block.command, kLongestListed)), "\n  ",
                            printable(concat('(', block.category, ") ", block.reason)), '\n');
  for (const std::string& setting : describe(block.lasting))
    text += concat("  To end these: ", setting, '\n');
  if (!block.lasting.empty()) text += concat("  ", cost_of(block.lasting), '\n');
  if (!block.rule.empty()) text += concat("  To end these: ", why_not_lasting(block), '\n');
  return text + '\n';
}

Result<int> list_denied(const Arguments& arguments) {
  TRY_ASSIGN(const Places places, find_places(arguments));
  TRY_ASSIGN(approvals::BlockList list, approvals::BlockList::read(places.project_state()));
  if (const std::string conversation = arguments.value("conversation"); !conversation.empty())
    std::erase_if(list.blocks, [&](const Block& block) { return block.conversation != conversation; });
  const bool as_json = arguments.has("json");
  Strings entries;
  for (const Block& block : group_repeats(std::move(list.blocks)))
    entries.push_back(as_json ? to_public_json(block) : denied_lines(block));
  if (as_json) return print(concat('[', join(entries, ","), "]\n"));
  if (entries.empty()) return print("Nothing has been blocked here lately.\n");
  return print(
      join(entries, "") +
      "`gatesh approve ID` lets one through once; --always keeps the setting, and --run runs it now.\n");
}

// A managed lock can leave what was kept without effect, which the person must not find out overnight.
Status expect_in_force(const Block& block) {
  const Environment environment = Environment::of_this_process();
  TRY_ASSIGN(const Places places, find_places(environment, {.named = block.workspace}));
  TRY_ASSIGN(const Config config, load_config(places, environment, {}));
  for (const SetAside& entry : config.set_aside)
    if (entry.origin.file == saved_choices_file(places))
      return Error{.cause = concat("it is approved once, but the managed configuration locks ", entry.key)};
  return {};
}

Result<int> approve_block(const Arguments& arguments) {
  TRY_ASSIGN(const Places places, find_places(arguments));
  // An unset variable in a script must not come to mean the latest block.
  if (!arguments.operands.empty() && trim(arguments.operands[0]).empty())
    return Error{.cause = "the id is empty", .remedy = "see gatesh denied"};
  TRY(arguments.expect_at_most_one({"always", "run"}));
  const std::string id = arguments.operands.empty() ? "" : arguments.operands[0];
  if (arguments.has("run")) return rerun::approve_and_run(places, id);
  const bool is_always = arguments.has("always");
  TRY_ASSIGN(const Block block,
             answer(places, id, is_always ? approvals::Answer::always : approvals::Answer::once));
  std::string text = concat("Approved ", block.id, ":\n", describe(block));
  if (block.is_of(Category::registry))
    return print(text + "The registry is remembered for every workspace.\n");
  if (!is_always)
    return print(concat(text, "It may run once, within ", approvals::kApprovalLastsMinutes,
                        " minutes. Tell the agent to try it again.\n"));
  TRY(expect_in_force(block));
  text += concat("From now on, in ", printable(block.workspace), ":\n");
  for (const std::string& setting : describe(block.lasting)) text += concat("  ", setting, '\n');
  return print(text + cost_of(block.lasting) + '\n');
}

constexpr Option kDeniedOptions[] = {kJsonOption, kWorkspaceOption, kConversationOption};
constexpr Option kApproveOptions[] = {
    {"always", "", "also keep the narrowest setting that covers it"},
    {"run", "", "run it now, if what it would send or destroy is as it was"},
    kWorkspaceOption,
    kConversationOption};

}  // namespace

constexpr Subcommand kDeniedCommand{.name = "denied",
                                    .usage = "[--json]",
                                    .summary = "recent blocks, and the settings that would end them",
                                    .options = kDeniedOptions,
                                    .refusal_inside = "blocks cannot be listed",
                                    .run = list_denied};

constexpr Subcommand kApproveCommand{
    .name = "approve",
    .usage = "[ID] [--always | --run]",
    .summary = "let a block through once or for good, or run it now; the latest by default",
    .options = kApproveOptions,
    .most_operands = 1,
    .refusal_inside = "nothing can be approved",
    .run = approve_block};

}  // namespace gatesh
