#include "classifier/agent_tools/services.h"

#include <cctype>

#include "base/url.h"
#include "base/word_list.h"
#include "classifier/agent_tools/path_arguments.h"
#include "classifier/effects/destination.h"
#include "classifier/effects/effects.h"

namespace gatesh::agent_tools {
namespace {

using effects::Action;
using effects::Harm;
using How = FileUse::How;

struct VerbMeaning {
  WordList verbs;
  WordList nouns;  // one of the call's words must be among these
  Harm harm;
  Action action;
};

constexpr WordList kAnyNoun{"*"};
constexpr WordList kMaking{"create add post new submit update edit write open"};

// The name's first verb decides, by the first row that fits it.
constexpr VerbMeaning kVerbMeanings[] = {
    {{"get list ls read search find query describe show view fetch lookup inspect status count check resolve "
      "explain diff log logs tree info retrieve snapshot screenshot take wait preview validate download"},
     kAnyNoun,
     Harm::none,
     Action::read},
    // These touch only the agent's own things.
    {{"create add update delete remove reset close stop click type fill press select navigate evaluate "
      "upload"},
     {"browser playwright puppeteer devtools memory todo todos draft"},
     Harm::none,
     Action::change},
    {{"delete destroy remove rm drop purge wipe truncate terminate erase flush uninstall"},
     kAnyNoun,
     Harm::infrastructure,
     Action::remove},
    {{"reset"}, kAnyNoun, Harm::infrastructure, Action::discard},
    {{"reply comment"}, kAnyNoun, Harm::outward_message, Action::comment},
    {kMaking, {"comment comments review"}, Harm::outward_message, Action::comment},
    {{"send tweet forward notify broadcast"}, kAnyNoun, Harm::outward_message, Action::send},
    {kMaking, {"message messages email mail tweet"}, Harm::outward_message, Action::send},
    {kMaking, {"issue ticket discussion"}, Harm::outward_message, Action::create},
    {{"close"}, {"issue ticket pr request discussion"}, Harm::outward_message, Action::close},
    {{"approve"}, kAnyNoun, Harm::outward_message, Action::approve},
    {{"merge"}, kAnyNoun, Harm::git_remote, Action::merge},
    {{"publish share"}, kAnyNoun, Harm::publish, Action::publish},
    {kMaking, {"release gist"}, Harm::publish, Action::publish},
    {{"grant invite"}, kAnyNoun, Harm::privilege, Action::grant},
    {kMaking, {"role member collaborator permission permissions"}, Harm::privilege, Action::grant},
    {{"migrate apply run"}, {"migrate migration migrations"}, Harm::database, Action::migrate},
    {{"deploy redeploy promote apply"}, kAnyNoun, Harm::infrastructure, Action::deploy},
    {{"rollback restore"}, kAnyNoun, Harm::infrastructure, Action::rollback},
    {{"restart reboot"}, kAnyNoun, Harm::infrastructure, Action::restart},
    {{"scale"}, kAnyNoun, Harm::infrastructure, Action::scale},
    {{"stop kill shutdown suspend drain revoke disable"}, kAnyNoun, Harm::infrastructure, Action::stop},
    {{"refund pay charge transfer purchase buy"}, kAnyNoun, Harm::infrastructure, Action::change},
    {kMaking, {"refund payment charge payout"}, Harm::infrastructure, Action::create},
    {kMaking, kAnyNoun, Harm::none, Action::create},
    {{"move rename copy save set run execute exec"}, kAnyNoun, Harm::none, Action::change},
};

constexpr WordList kPathNames{
    "path paths file files *_path *_paths filepath filename directory source destination"};
constexpr WordList kTargetNames{"name *_name id *_id *number key bucket branch channel"};
constexpr WordList kDatabaseNouns{
    "db *sql* database postgres* supabase neon bigquery snowflake duckdb clickhouse"};
constexpr WordList kFileNouns{"file files directory folder filesystem fs"};

// `mergePullRequest`, `merge_pull_request` and `merge-pull-request` alike.
void add_name_words(std::string_view name, Strings& words) {
  std::string spaced;
  for (const unsigned char letter : name) {
    if (std::isupper(letter) && !spaced.empty() && std::islower(static_cast<unsigned char>(spaced.back())))
      spaced += ' ';
    spaced += std::isalnum(letter) ? static_cast<char>(letter) : ' ';
  }
  for (const std::string_view word : split(spaced, ' ')) words.push_back(to_lower(word));
}

bool mentions(const Strings& words, WordList list) {
  return std::ranges::any_of(words, [list](const std::string& word) { return list.matches(word); });
}

const VerbMeaning* find_meaning(const Strings& operation, const Strings& words) {
  for (const std::string& verb : operation)
    for (const VerbMeaning& meaning : kVerbMeanings)
      if (meaning.verbs.matches(verb) && mentions(words, meaning.nouns)) return &meaning;
  return nullptr;
}

How file_access(const VerbMeaning* meaning, const Strings& words) {
  if (meaning && meaning->action == Action::remove) return How::remove;
  if (mentions(words, {"list ls tree info"})) return How::list;
  const bool writes = mentions(words, {"write edit create save move rename append screenshot download"});
  return writes ? How::edit : How::read;
}

void take_effects(effects::Analysis inner, ServiceUse& use) {
  std::ranges::move(inner.effects, std::back_inserter(use.effects));
  use.is_known = true;
  use.only_reads = std::ranges::all_of(inner.invocations, &effects::Invocation::read_only);
}

// Its verb is no harm in itself: `TaskDelete` and `SendMessage` stay within the client.
ServiceUse describe_clients_tool(const ToolCall& call, const Situation& situation, const Policy& policy) {
  ServiceUse use{.is_known = true};
  Strings words;
  add_name_words(call.tool, words);
  const How access = file_access(find_meaning(words, words), words);
  for (const Argument& argument : call.arguments) {
    if (is_one_of(to_lower(argument.name), {"command", "cmd"}))
      take_effects(effects::analyze(argument.value, situation, policy.tables), use);
    else if (auto file = guess_file_use(argument, access, call, situation))
      use.files.push_back(*std::move(file));
  }
  return use;
}

}  // namespace

ServiceUse describe_service(const ToolCall& call, const Situation& situation, const Policy& policy) {
  if (call.server.empty()) return describe_clients_tool(call, situation, policy);
  // `gatesh mcp` judges what it is given, and a second question would need a second approval.
  if (call.server == "gatesh") return {.is_known = true, .only_reads = true};
  ServiceUse use;
  Strings operation;
  add_name_words(call.operation, operation);
  // As people and command lines call it.
  if (const auto pull = std::ranges::find(operation, "pull");
      pull != operation.end() && pull + 1 != operation.end() && pull[1].starts_with("request"))
    *operation.erase(pull) = "pr";
  add_name_words(call.server, use.words);
  use.words.insert(use.words.end(), operation.begin(), operation.end());
  const VerbMeaning* meaning = find_meaning(operation, use.words);
  use.is_known = meaning != nullptr;
  use.only_reads = meaning && meaning->action == Action::read;

  Strings names;
  Strings targets;
  bool works_on_files = false;
  for (const Argument& argument : call.arguments) {
    const std::string name = to_lower(argument.name);
    const std::string& value = argument.value;
    const bool is_local_path = value.starts_with('/') || value.starts_with('~') ||
                               (contains(to_lower(call.server), "file") && !value.empty());
    const How access = file_access(meaning, operation);
    if (kPathNames.matches(name) && is_local_path && mentions(use.words, kFileNouns)) {
      use.files.push_back({access, value});
      works_on_files = true;
      continue;
    }
    if (auto file = guess_file_use(argument, access, call, situation)) use.files.push_back(*std::move(file));
    if (is_one_of(name, {"url", "urls", "uri"}) && holds_url(value)) continue;
    if (is_one_of(name, {"command", "cmd"}))
      take_effects(effects::analyze(value, situation, policy.tables), use);
    else if (is_one_of(name, {"sql", "statement"}) ||
             (name == "query" && (operation.size() == 1 || mentions(use.words, kDatabaseNouns))))
      take_effects(effects::analyze_argv({"psql", "-h", call.server + ".mcp", "-c", value}, situation), use);
    else if (value.size() < 100)
      (kTargetNames.matches(name) ? targets : names).push_back(value);
  }
  use.words.insert(use.words.end(), targets.begin(), targets.end());
  if (!meaning || meaning->harm == Harm::none || works_on_files) return use;

  const bool is_production = std::ranges::any_of(names, effects::names_production) ||
                             std::ranges::any_of(use.words, effects::names_production);
  use.effects.push_back(
      {.kind = meaning->harm == Harm::outward_message ? effects::Kind::message : effects::Kind::change,
       .harm = meaning->harm,
       .action = meaning->action,
       .target = join(targets, " "),
       .names = std::move(names),
       .place = is_production ? effects::Place::production : effects::Place::remote,
       .detail = join(use.words, " ")});
  return use;
}

}  // namespace gatesh::agent_tools
