// `gatesh mode`: shows or switches this workspace's mode.
#include "base/state_file.h"
#include "runner/frontends/commands/commands.h"
#include "runner/records/approvals/saved_choices.h"
#include "runner/records/approvals/tally.h"

namespace gatesh {
namespace {

std::vector<approvals::Tally> tallies_of_workspace(const Places& places) {
  auto tallies = approvals::read_tallies(places.project_state());
  std::erase_if(tallies, [&](const approvals::Tally& tally) { return tally.workspace != places.workspace; });
  return tallies;
}

// Switching is an answer from the person, so it ends any falling back.
Status switch_workspace(const Places& places, std::optional<Mode> mode) {
  TRY_ASSIGN(const auto lock, FolderLock::take(places.project_state()));
  TRY(approvals::switch_mode(places, mode));
  for (approvals::Tally& tally : tallies_of_workspace(places)) {
    tally.forgive();
    TRY(write_tally(places.project_state(), tally));
  }
  return {};
}

Result<int> show_or_switch_mode(const Arguments& arguments) {
  const bool switches = !arguments.operands.empty();
  TRY_ASSIGN(const Places places, find_places(arguments));
  const Environment environment = Environment::of_this_process();
  if (switches && arguments.has("reset")) return Error{.cause = "--reset goes with no mode"};
  if (switches && places.workspace.empty())
    return Error{.cause = "there is no workspace here",
                 .remedy = "run this in a project, or use --workspace"};

  std::optional<Mode> wanted;
  if (switches) {
    TRY_ASSIGN(const size_t index, choose_word("mode", arguments.operands[0],
                                               {"manual", "acceptEdits", "auto", "bypassPermissions"}));
    wanted = static_cast<Mode>(index);
    // For the error that a managed lock gives.
    TRY(load_config(places, environment, {.mode = arguments.operands[0]}));
  }
  if (switches || arguments.has("reset")) TRY(switch_workspace(places, wanted));

  TRY_ASSIGN(const Config config, load_config(places, environment, {}));
  const Mode mode = config.policy.mode;
  if (wanted && mode != *wanted)
    return Error{.cause = concat("the repository's own settings hold the mode at ", name_of(mode)),
                 .remedy = "take `mode` out of .gatesh.yaml or .gatesh.local.yaml"};
  std::string text = concat(name_of(mode), '\n');
  for (const approvals::Tally& tally : tallies_of_workspace(places))
    if (mode == Mode::automatic && tally.has_fallen_back())
      text += concat("Conversation ", printable(tally.conversation), " has fallen back to manual after ",
                     tally.why_fallen_back(), "; `gatesh mode auto` ends that.\n");
  return print(text);
}

constexpr Option kModeOptions[] = {
    {"reset", "", "go back to the configuration's mode"}, kWorkspaceOption, kConversationOption};

}  // namespace

constexpr Subcommand kModeCommand{.name = "mode",
                                  .usage = "[MODE | --reset]",
                                  .summary = "show or switch this workspace's mode",
                                  .options = kModeOptions,
                                  .most_operands = 1,
                                  .refusal_inside = "the mode cannot be seen or switched",
                                  .run = show_or_switch_mode};

}  // namespace gatesh
