// `gatesh doctor`: what holds on this machine, and what is wrong with the settings.
#include <map>
#include <nlohmann/json.hpp>

#include "base/json_text.h"
#include "runner/frontends/clients/installation.h"
#include "runner/frontends/commands/commands.h"
#include "runner/frontends/doctor/findings.h"
#include "runner/frontends/report/words.h"
#include "runner/records/history/store.h"

namespace gatesh {
namespace {

using doctor::Protection;

struct Diagnosis {
  doctor::Trials trials;
  std::vector<clients::Wiring> clients;
  doctor::Settings settings;
  std::optional<undo::Store> store;  // this workspace's
  std::vector<doctor::Problem> problems;
};

std::string_view outcome_word(const Protection& protection) {
  constexpr std::string_view kWords[] = {"holds", "weaker", "broken", "untried"};
  return kWords[static_cast<int>(protection.outcome)];
}

// A message of the form "cause; remedy".
doctor::Problem problem_in(std::string_view area, const std::string& message, std::string_view usual_fix) {
  const size_t end = message.rfind("; ");
  if (end == std::string::npos) return {area, message, std::string{usual_fix}};
  return {area, message.substr(0, end), message.substr(end + 2)};
}

Result<Diagnosis> diagnose(const Arguments& arguments) {
  const Environment environment = Environment::of_this_process();
  Diagnosis found{.clients = clients::check_wiring(environment, clients::Scrutiny::rehearsal)};
  TRY_ASSIGN(found.trials, doctor::try_protections(environment));
  if (const auto& refusal = found.trials.refusal)
    found.problems.push_back(
        problem_in("sandbox", "no command can run: " + *refusal, "mend that, or report it with this output"));
  for (const Protection& protection : found.trials.protections)
    if (protection.outcome == Protection::Outcome::broken)
      found.problems.push_back({"sandbox",
                                concat("this does not hold: ", protection.name, ": ", protection.promise),
                                "unless the managed configuration means it so, report it with this output"});
  found.settings = doctor::examine_settings(environment, arguments.workspace());
  if (const auto places = find_places(arguments); places && !places->workspace.empty())
    found.store = undo::Store{undo_folder(*places)};
  std::ranges::copy(found.settings.problems, std::back_inserter(found.problems));
  for (const clients::Wiring& wiring : found.clients) {
    if (wiring.rehearsal && wiring.rehearsal->outcome == clients::Rehearsal::Outcome::failed)
      found.problems.push_back({"client", concat(wiring.client->title, ": ", wiring.rehearsal->why),
                                std::string{clients::kIfRehearsalFails}});
    for (const std::string& fault : wiring.faults)
      found.problems.push_back(problem_in("client", concat(wiring.client->title, ": ", fault),
                                          concat("run `gatesh install ", wiring.client->name, '`')));
  }
  return found;
}

// With the settings as they would stand in config.yaml.
std::string project_as_text(const doctor::Project& project) {
  std::string text = project.needs.empty() ? "" : "\nIn this project:\n";
  std::map<std::string, std::string> lists;
  for (const doctor::Need& need : project.needs) {
    text += concat("  ", printable(need.what), ".\n");
    if (!need.key.empty())
      lists[need.key] +=
          concat("        - ", printable(json_text(nlohmann::json(need.value))), "  # ", need.cost, '\n');
  }
  if (!lists.empty())
    text += "  Add what it needs to .gatesh.local.yaml and run `gatesh trust`, or to your config.yaml:\n";
  std::string_view section;
  for (const auto& [key, entries] : lists) {
    const size_t dot = key.find('.');
    if (std::exchange(section, std::string_view{key}.substr(0, dot)) != key.substr(0, dot))
      text += concat("    ", section, ":\n");
    text += concat("      ", key.substr(dot + 1), ":\n", entries);
  }
  if (!project.stranded.empty())
    text += concat("\nCommands wrote these for your home folder, but they are in ",
                   printable(project.private_home), ":\n");
  for (const std::string& name : project.stranded) text += concat("  ", printable(name), '\n');
  return text;
}

std::string diagnosis_as_text(const Diagnosis& found) {
  const auto padded = [](std::string_view word, size_t width) {
    return concat(word, std::string(width - std::min(width - 1, word.size()), ' '));
  };
  const doctor::Trials& trials = found.trials;
  std::string text = concat("Tier: ", trials.refusal ? "none" : trials.tier, '\n');
  if (!trials.why_this_tier.empty()) {
    const doctor::Problem lack =
        problem_in("sandbox", trials.why_this_tier, "let gatesh create user namespaces");
    text += concat("  Not the strongest, since ", printable(lack.what), ".\n  For that, ",
                   printable(lack.fix), ".\n");
  }
  if (!trials.protections.empty()) text += "\nProtections, each tried with and without gatesh:\n";
  for (const Protection& protection : trials.protections)
    text += concat("  ", padded(outcome_word(protection), 9), padded(protection.name, 13), protection.promise,
                   '\n');
  text += found.clients.empty() ? "\nClients: none is wired up; see `gatesh install`.\n" : "\nClients:\n";
  for (const clients::Wiring& wiring : found.clients) {
    text += concat("  ", padded(wiring.faults.empty() ? "wired" : "faulty", 9), wiring.client->title,
                   wiring.is_managed ? ", for the whole machine\n" : "\n");
    if (wiring.rehearsal)
      for (const std::string& line : describe(*wiring.rehearsal, wiring.client->title))
        text += concat("    ", line, '\n');
  }
  if (const auto& model = found.settings.model)
    text +=
        concat("\nModel: ", printable(model->name),
               model->milliseconds ? concat(" judged a harmless command in ", *model->milliseconds, " ms.\n")
                                   : " did not answer.\n");
  if (found.store)
    text += concat("\nUndo: this workspace's store holds ", report::size_words(found.store->size()),
                   "; `gatesh undo --prune` frees what it can.\n");
  text += project_as_text(found.settings.project);
  text += found.problems.empty() ? "\nNo problems.\n" : "\nProblems:\n";
  for (const doctor::Problem& problem : found.problems)
    text += concat("  ", printable(problem.what), "\n    Fix: ", printable(problem.fix), '\n');
  return text;
}

std::string diagnosis_as_json(const Diagnosis& found) {
  using Json = nlohmann::ordered_json;
  Json object{{"version", 1},
              {"tier", found.trials.refusal ? Json{} : Json(found.trials.tier)},
              {"why_this_tier", found.trials.why_this_tier},
              {"protections", Json::array()},
              {"clients", Json::array()},
              {"rehearsals", Json::array()},
              {"model", Json{}},
              {"undo_store_bytes", found.store ? Json(found.store->size()) : Json{}},
              {"needs", Json::array()},
              {"stranded_files", Json::array()},
              {"problems", Json::array()}};
  const doctor::Project& project = found.settings.project;
  for (const doctor::Need& need : project.needs)
    object["needs"].push_back(
        {{"what", need.what}, {"key", need.key}, {"value", need.value}, {"cost", need.cost}});
  for (const std::string& name : project.stranded)
    object["stranded_files"].push_back(concat(project.private_home, '/', name));
  if (const auto& model = found.settings.model)
    object["model"] = {{"name", model->name},
                       {"milliseconds", model->milliseconds ? Json(*model->milliseconds) : Json{}}};
  for (const Protection& protection : found.trials.protections)
    object["protections"].push_back(
        {{"name", protection.name}, {"promise", protection.promise}, {"outcome", outcome_word(protection)}});
  for (const clients::Wiring& wiring : found.clients) {
    if (const auto& rehearsal = wiring.rehearsal)
      object["rehearsals"].push_back({{"client", wiring.client->name},
                                      {"outcome", name_of(rehearsal->outcome)},
                                      {"why", rehearsal->why},
                                      {"unknown_steps", rehearsal->unknown_steps},
                                      {"unknown_tools", rehearsal->unknown_tools}});
    object["clients"].push_back(
        {{"name", wiring.client->name}, {"managed", wiring.is_managed}, {"wired", wiring.faults.empty()}});
  }
  for (const doctor::Problem& problem : found.problems)
    object["problems"].push_back({{"area", problem.area}, {"problem", problem.what}, {"fix", problem.fix}});
  return json_text(object) + '\n';
}

Result<int> run_doctor(const Arguments& arguments) {
  TRY_ASSIGN(const Diagnosis found, diagnose(arguments));
  const int printed = print(arguments.has("json") ? diagnosis_as_json(found) : diagnosis_as_text(found));
  return printed == 0 && !found.problems.empty() ? 1 : printed;
}

constexpr Option kDoctorOptions[] = {kJsonOption, kWorkspaceOption, kConversationOption};

}  // namespace

constexpr Subcommand kDoctorCommand{
    .name = "doctor",
    .usage = "[--json]",
    .summary = "try each protection here, and check the settings, clients, model and project",
    .options = kDoctorOptions,
    .refusal_inside = "the machine cannot be examined",
    .run = run_doctor};

}  // namespace gatesh
