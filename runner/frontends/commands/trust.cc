// `gatesh trust`: accepts what a repository's files would loosen, as they are now.
#include "runner/frontends/commands/trust.h"

#include "base/paths.h"
#include "runner/authority/awaiting_trust.h"
#include "runner/authority/confined_judge.h"
#include "runner/frontends/clients/claude/slash_commands.h"
#include "runner/frontends/commands/commands.h"
#include "runner/settings/trust.h"

namespace gatesh {
namespace {

std::string trust_line(const SetAside& entry, const Places& places) {
  std::string line = concat(relative_to(entry.origin.text(), places.workspace), "  ", entry.key,
                            entry.value.empty() ? "" : ": ", entry.value);
  for (const TrustedScript& file : entry.files)
    line += concat(&file == entry.files.data() ? "  (with " : ", ", file.path,
                   &file == &entry.files.back() ? " as it is now)" : "");
  return concat("  ", printable(line), '\n');
}

// Entries that trust cannot bring into force, so that the person does not count on them.
std::string beyond_trust(const Config& config, const Places& places) {
  constexpr std::pair<SetAside::Why, std::string_view> kHeadings[] = {
      {SetAside::Why::never, "Never read from a repository; move these to your own configuration:\n"},
      {SetAside::Why::locked, "Ruled out by the managed configuration:\n"},
      {SetAside::Why::malformed, "Not valid rules:\n"},
  };
  std::string text;
  for (const auto& [why, heading] : kHeadings) {
    std::string lines;
    for (const SetAside& entry : config.set_aside)
      if (entry.why == why) lines += trust_line(entry, places);
    if (!lines.empty()) text += concat(heading, lines);
  }
  return text;
}

Result<int> change_trust(const Arguments& arguments) {
  TRY_ASSIGN(const Places places, find_places(arguments));
  if (places.workspace.empty())
    return Error{.cause = "there is no workspace here to trust",
                 .remedy = "run this in a project, or use --workspace"};
  if (arguments.has("revoke")) {
    if (arguments.has("list") || !arguments.operands.empty())
      return Error{.cause = "--revoke takes back everything, and goes with no other word"};
    TRY(TrustStore::revoke_all(places));
    return print(concat("Nothing in ", printable(places.workspace), " is trusted now.\n"));
  }

  const Environment environment = Environment::of_this_process();
  TRY_ASSIGN(const Config config, load_config(places, environment, {}));
  TRY_ASSIGN(auto awaiting, all_awaiting_trust(config, places, environment));
  TRY_ASSIGN(TrustStore store, TrustStore::load(places));
  for (const std::string& value : arguments.operands)
    if (std::ranges::find(awaiting, value, &SetAside::value) == awaiting.end())
      return Error{.cause = concat("no entry ", quoted_excerpt(value), " awaits trust"),
                   .remedy = "see gatesh trust --list"};
  if (!arguments.operands.empty())
    std::erase_if(awaiting,
                  [&arguments](const SetAside& entry) { return !has(arguments.operands, entry.value); });
  if (awaiting.empty()) return print("Nothing awaits trust.\n" + beyond_trust(config, places));

  std::string text = concat(arguments.has("list") ? "Awaiting trust in " : "Trusted in ",
                            printable(places.workspace), ":\n");
  for (const SetAside& entry : awaiting) {
    text += trust_line(entry, places);
    store.accept(entry.key, entry.value, entry.files);
  }
  if (!arguments.has("list")) TRY(store.save(places));
  return print(text + beyond_trust(config, places));
}

constexpr Option kTrustOptions[] = {{"list", "", "show what awaits trust, and accept nothing"},
                                    {"revoke", "", "take everything back"},
                                    kWorkspaceOption,
                                    kConversationOption};

}  // namespace

Result<std::vector<SetAside>> all_awaiting_trust(const Config& config, const Places& places,
                                                 const Environment& environment) {
  ConfinedJudge judge;
  TRY_ASSIGN(auto awaiting, find_awaiting_trust(config, places, environment, judge));
  TRY_ASSIGN(const TrustStore store, TrustStore::load(places));
  const auto* vouched_for = store.find(clients::claude::kCommandsKey, "");
  if (auto commands = clients::claude::repository_commands(places);
      !commands.empty() && (!vouched_for || *vouched_for != commands))
    awaiting.push_back({.key = std::string{clients::claude::kCommandsKey},
                        .origin = {Layer::project, places.workspace + "/.claude"},
                        .files = std::move(commands)});
  return awaiting;
}

constexpr Subcommand kTrustCommand{.name = "trust",
                                   .usage = "[--list | --revoke] [ENTRY...]",
                                   .summary = "accept what this repository's settings would loosen",
                                   .options = kTrustOptions,
                                   .most_operands = Subcommand::kAnyNumber,
                                   .refusal_inside = "nothing can be trusted",
                                   .run = change_trust};

}  // namespace gatesh
