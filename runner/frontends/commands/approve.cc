// `gatesh denied` and `gatesh approve`.
#include <map>
#include <ranges>

#include "base/files.h"
#include "runner/frontends/commands/commands.h"
#include "runner/frontends/commands/log.h"
#include "runner/frontends/report/recent_blocks.h"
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

// The blocks of one cause in one workspace.
struct Repeats {
  Block latest;          // with the count of them all
  Strings also_waiting;  // the ids of earlier ones
};

// The latest comes last.
std::vector<Repeats> group_repeats(std::vector<Block> blocks) {
  std::vector<Repeats> groups;
  std::map<std::string, size_t> index_of;
  for (Block& block : blocks | std::views::reverse) {
    const auto [known, is_new] = index_of.try_emplace(block.cause() + block.workspace, groups.size());
    if (is_new) {
      groups.push_back({std::move(block)});
      continue;
    }
    Repeats& group = groups[known->second];
    group.latest.count += block.count;
    group.latest.first = std::min(group.latest.first, block.first);
    if (block.state == Block::State::waiting) group.also_waiting.push_back(block.id);
  }
  std::ranges::reverse(groups);
  return groups;
}

std::string denied_lines(const Repeats& repeats, const AuditFilter& filter) {
  constexpr size_t kLongestListed = 200;
  const Block& block = repeats.latest;
  std::string text = concat(block.id, "  ", name_of(block.state), ", ", approvals::age_of(block.last), " ago",
                            block.count > 1 ? concat(", ", block.count, " times") : "",
                            block.workspace == filter.workspace ? "" : ", in " + printable(block.folder),
                            "\n  $ ", printable(report::shortened(block.command, kLongestListed)), "\n  ",
                            printable(concat('(', block.category, ") ", block.reason)), '\n');
  if (!repeats.also_waiting.empty())
    text += concat("  Waiting for the same reason: ", join(repeats.also_waiting, ", "), '\n');
  for (const std::string& setting : describe(block.lasting))
    text += concat("  To end these: ", setting, '\n');
  if (!block.lasting.empty()) text += concat("  ", cost_of(block.lasting), '\n');
  if (!block.rule.empty()) text += concat("  To end these: ", why_not_lasting(block), '\n');
  return text + '\n';
}

Result<int> list_denied(const Arguments& arguments) {
  TRY_ASSIGN(const Places places, find_places(arguments));
  TRY_ASSIGN(const AuditFilter filter, workspace_filter(arguments, places));
  TRY_ASSIGN(std::vector<Block> blocks, report::recent_blocks(places, filter));
  const auto waiting = std::ranges::count(blocks, Block::State::waiting, &Block::state);
  const bool as_json = arguments.has("json");
  Strings entries;
  for (const Repeats& repeats : group_repeats(std::move(blocks)))
    entries.push_back(as_json ? to_public_json(repeats.latest) : denied_lines(repeats, filter));
  if (as_json) return print(concat('[', join(entries, ","), "]\n"));
  const bool is_shortened = milliseconds_now() - filter.since < approvals::kBlockLastsDays * 86'400'000;
  const std::string scope =
      concat(printable(scope_of(filter)), " in the last ",
             is_shortened ? approvals::age_of(filter.since) : concat(approvals::kBlockLastsDays, " days"));
  if (entries.empty())
    return print(concat("Nothing was blocked in ", scope, ". `gatesh log --blocked` goes further back.\n"));
  return print(concat(
      "Blocked in ", scope, ". ", report::waiting_sentence(waiting), "\n\n", join(entries, ""),
      "`gatesh approve ID` lets one through once; --always keeps the setting, and --run runs it now.\n"));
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

constexpr Option kDeniedOptions[] = {kJsonOption, kAllOption, kSinceOption, kWorkspaceOption,
                                     kConversationOption};
constexpr Option kApproveOptions[] = {
    {"always", "", "also keep the narrowest setting that covers it"},
    {"run", "", "run it now, if what it would send or destroy is as it was"},
    kWorkspaceOption,
    kConversationOption};

}  // namespace

constexpr Subcommand kDeniedCommand{.name = "denied",
                                    .usage = "[--json] [--all] [--since AGE]",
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
