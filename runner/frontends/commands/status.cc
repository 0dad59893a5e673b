// `gatesh status`: what is in force here, what runs, and what waits.
#include <nlohmann/json.hpp>

#include "base/json_text.h"
#include "runner/frontends/clients/installation.h"
#include "runner/frontends/commands/commands.h"
#include "runner/frontends/commands/log.h"
#include "runner/frontends/commands/trust.h"
#include "runner/frontends/doctor/findings.h"
#include "runner/frontends/report/recent_blocks.h"
#include "runner/frontends/report/words.h"
#include "runner/frontends/shell/connection.h"
#include "runner/records/approvals/describe.h"
#include "runner/records/approvals/formats.h"
#include "runner/records/approvals/tally.h"
#include "runner/supervisor/protocol.h"

namespace gatesh {
namespace {

// A part that cannot be read becomes a problem, and the others are still shown.
struct Standing {
  std::string workspace;
  std::optional<Config> config;
  std::string tier;  // empty if no sandbox starts
  std::vector<clients::Wiring> clients;
  size_t awaiting_trust = 0;
  std::vector<approvals::Tally> fallen_back;
  std::vector<JobSummary> jobs;
  std::vector<approvals::Block> waiting;
  Strings problems;
};

Status read_settings(const Places& places, const Environment& environment, Standing& standing) {
  TRY_ASSIGN(Config loaded, load_config(places, environment, {}));
  const Config& config = standing.config.emplace(std::move(loaded));
  if (config.policy.mode == Mode::automatic)
    for (approvals::Tally& tally : approvals::read_tallies(places.project_state()))
      if (tally.workspace == places.workspace && tally.has_fallen_back())
        standing.fallen_back.push_back(std::move(tally));
  if (places.workspace.empty()) return {};
  TRY_ASSIGN(const auto awaiting, all_awaiting_trust(config, places, environment));
  standing.awaiting_trust = awaiting.size();
  return {};
}

Status read_sandboxes(const Places& places, const Environment& environment, Standing& standing) {
  for (SandboxSummary& sandbox : list_sandboxes(places)) {
    standing.tier = std::move(sandbox.tier);
    std::ranges::move(sandbox.jobs, std::back_inserter(standing.jobs));
  }
  if (!standing.tier.empty()) return {};
  TRY_ASSIGN(doctor::Trials trials, doctor::try_sandbox(environment));
  if (trials.refusal) return Error{.cause = "no command can run: " + *trials.refusal};
  standing.tier = std::move(trials.tier);
  return {};
}

Status read_waiting(const Places& places, const AuditFilter& filter, Standing& standing) {
  TRY_ASSIGN(standing.waiting, report::recent_blocks(places, filter));
  std::erase_if(standing.waiting, [](const approvals::Block& block) {
    return block.state != approvals::Block::State::waiting;
  });
  return {};
}

Result<Standing> find_standing(const Arguments& arguments) {
  const Environment environment = Environment::of_this_process();
  TRY_ASSIGN(const Places places, find_places(arguments));
  TRY_ASSIGN(const AuditFilter filter, workspace_filter(arguments, places));
  Standing standing{.workspace = places.workspace,
                    .clients = clients::check_wiring(environment, clients::Scrutiny::settings)};
  for (const Status& read :
       {read_settings(places, environment, standing), read_sandboxes(places, environment, standing),
        read_waiting(places, filter, standing)})
    if (!read) standing.problems.push_back(read.error().text());
  for (const clients::Wiring& wiring : standing.clients)
    for (const std::string& fault : wiring.faults)
      standing.problems.push_back(concat(wiring.client->title, ": ", fault));
  return standing;
}

std::string status_lines(std::string_view label, const Strings& values, std::string_view if_none = "") {
  constexpr size_t kLabelColumns = 11;
  std::string text;
  for (const std::string& value : values.empty() ? Strings{std::string{if_none}} : values) {
    text += concat(label, std::string(kLabelColumns - label.size(), ' '), printable(value), '\n');
    label = "";
  }
  return text;
}

std::string in_force_as_text(const Standing& standing) {
  std::string text = status_lines(
      "Workspace",
      {standing.workspace.empty() ? "none here; start the agent in a project's folder" : standing.workspace});
  if (standing.config) {
    Strings mode{std::string{name_of(standing.config->policy.mode)}};
    for (const approvals::Tally& tally : standing.fallen_back)
      mode.push_back(concat("manual in conversation ", tally.conversation, ", after ",
                            tally.why_fallen_back(), "; `gatesh mode auto` ends that"));
    text += status_lines("Mode", mode) + status_lines("Profile", {standing.config->profile});
  }
  text += status_lines("Sandbox", {standing.tier.empty() ? "none" : standing.tier});
  Strings titles;
  titles.reserve(standing.clients.size());
  for (const clients::Wiring& wiring : standing.clients)
    titles.push_back(concat(wiring.client->title, wiring.is_managed ? ", for the whole machine" : "",
                            wiring.faults.empty() ? "" : " (faulty)"));
  text += status_lines("Clients", titles, "none; see `gatesh install`");
  if (!standing.config) return text + status_lines("Settings", {"cannot be read, so no command runs"});
  const size_t awaiting = standing.awaiting_trust;
  return text + status_lines("Settings", standing.config->files, "none") +
         status_lines("Trust",
                      {awaiting == 0 ? "nothing awaits trust"
                                     : concat(awaiting, awaiting == 1 ? " entry awaits" : " entries await",
                                              " your trust; see `gatesh trust --list`")});
}

// The last few of a list of jobs or blocks.
template <typename Item>
std::string latest_of(const std::vector<Item>& items, int64_t Item::* time) {
  constexpr size_t kMostListed = 10;
  constexpr size_t kLongestListed = 80;
  const size_t left_out = items.size() - std::min(items.size(), kMostListed);
  std::string text = left_out == 0 ? "" : concat("  (", left_out, " more)\n");
  for (const Item& item : std::span{items}.subspan(left_out))
    text += concat("  ", item.id, "  ", approvals::age_of(item.*time), " ago  ",
                   printable(report::shortened(item.command, kLongestListed)), '\n');
  return text;
}

std::string standing_as_text(const Standing& standing) {
  const size_t jobs = standing.jobs.size();
  std::string text = in_force_as_text(standing) + '\n';
  text += jobs == 0   ? "No job is running.\n"
          : jobs == 1 ? "1 job is running; `gatesh stop` ends it.\n"
                      : concat(jobs, " jobs are running; `gatesh stop` ends them.\n");
  text += concat(
      latest_of(standing.jobs, &JobSummary::started), '\n', report::waiting_sentence(standing.waiting.size()),
      standing.waiting.empty() ? "" : " `gatesh denied` says why, and `gatesh approve ID --run` runs one.",
      '\n', latest_of(standing.waiting, &approvals::Block::last));
  if (!standing.problems.empty()) text += "\nProblems:\n";
  for (const std::string& problem : standing.problems) text += concat("  ", printable(problem), '\n');
  return text;
}

std::string standing_as_json(const Standing& standing) {
  using Json = nlohmann::ordered_json;
  const auto or_null = [](std::string_view text) { return text.empty() ? Json{} : Json(text); };
  const auto& config = standing.config;
  Json object{{"version", 1},
              {"workspace", or_null(standing.workspace)},
              {"mode", config ? Json(name_of(config->policy.mode)) : Json{}},
              {"profile", config ? Json(config->profile) : Json{}},
              {"tier", or_null(standing.tier)},
              {"clients", Json::array()},
              {"settings_files", config ? config->files : Strings{}},
              {"awaiting_trust", standing.awaiting_trust},
              {"fallen_back", Json::array()},
              {"jobs", Json::array()},
              {"waiting", Json::array()},
              {"problems", standing.problems}};
  for (const clients::Wiring& wiring : standing.clients)
    object["clients"].push_back(
        {{"name", wiring.client->name}, {"managed", wiring.is_managed}, {"wired", wiring.faults.empty()}});
  for (const approvals::Tally& tally : standing.fallen_back)
    object["fallen_back"].push_back(tally.conversation);
  for (const JobSummary& job : standing.jobs)
    object["jobs"].push_back({{"id", job.id}, {"command", job.command}});
  for (const approvals::Block& block : standing.waiting)
    object["waiting"].push_back(Json::parse(to_public_json(block)));
  return json_text(object) + '\n';
}

Result<int> show_status(const Arguments& arguments) {
  TRY_ASSIGN(const Standing standing, find_standing(arguments));
  return print(arguments.has("json") ? standing_as_json(standing) : standing_as_text(standing));
}

constexpr Option kStatusOptions[] = {kJsonOption, kWorkspaceOption, kConversationOption};

}  // namespace

constexpr Subcommand kStatusCommand{.name = "status",
                                    .usage = "[--json]",
                                    .summary = "what is in force here, what runs, and what waits for you",
                                    .options = kStatusOptions,
                                    .refusal_inside = "the status cannot be read",
                                    .yields_to_script = true,
                                    .run = show_status};

}  // namespace gatesh
