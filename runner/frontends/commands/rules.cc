// `gatesh rules`: every rule, and what is amiss with it.
#include <map>
#include <nlohmann/json.hpp>

#include "base/gate/rule_syntax.h"
#include "base/json_text.h"
#include "base/paths.h"
#include "classifier/rules/upkeep.h"
#include "runner/authority/confined_judge.h"
#include "runner/frontends/commands/commands.h"
#include "runner/frontends/shell/restrictions.h"
#include "runner/records/audit/log.h"
#include "runner/records/audit/reader.h"
#include "runner/settings/config.h"

namespace gatesh {
namespace {

struct RuleMark {
  std::string_view name;
  std::string why;
};

struct ListedRule {
  std::string_view list;
  std::string text;
  Origin origin;
  std::optional<int64_t> last_match;
  std::vector<RuleMark> marks;
};

// By text and file: a rule's line moves as others are added.
using LastMatches = std::map<std::pair<std::string, std::string>, int64_t>;

Result<LastMatches> read_last_matches(const Places& places) {
  LastMatches matches;
  AuditReader reader{audit_log_path(places.state), {.only_by_rule = true}};
  for (;;) {
    TRY_ASSIGN(const auto entry, reader.next());
    if (!entry) return matches;
    const AuditRecord& record = entry->record;
    int64_t& last = matches[{record.rule, record.rule_source.substr(0, record.rule_source.rfind(':'))}];
    last = std::max(last, record.time);
  }
}

// `/src/**` is the project's only in a project's file.
bool misses_project(const Rule& rule, const Places& places) {
  const auto is_beside_file = [&](const PathPattern& path) {
    return is_within(path.anchor(), real_path(parent_path(rule.origin.file))) ||
           is_within(path.anchor(), parent_path(rule.origin.file));
  };
  return rule.origin.layer < Layer::project && !is_within(rule.origin.file, places.state) &&
         rule.pattern.starts_with('/') && !rule.pattern.starts_with("//") && !rule.paths.empty() &&
         std::ranges::all_of(rule.paths, is_beside_file);
}

ListedRule list_rule(std::string_view list, const Rule& rule, const Policy& policy, const Places& places,
                     const LastMatches& matches) {
  ListedRule listed{list, rule.text, rule.origin};
  if (list == "allow" && rules::is_broad(rule, policy.tool_facts))
    listed.marks.push_back({"broad", "it could run any code, so `auto` sets it aside"});
  if (const Rule* shadow = rules::find_shadow(rule, policy))
    listed.marks.push_back(
        {"shadowed", concat(shadow->text, " in ", shadow->origin.text(), " decides all that it matches")});
  if (!rule.flaw.empty()) listed.marks.push_back({"flawed", "it " + rule.flaw});
  if (list != "allow" && misses_project(rule, places))
    listed.marks.push_back(
        {"misses-project", concat("one `/` starts at ", parent_path(rule.origin.file),
                                  ", so it protects nothing in the project; write `.", rule.pattern,
                                  "` for the project, or `/", rule.pattern, "` for the root")});
  // A relative path in the person's own file may be meant for another project.
  const bool is_for_here = rule.origin.layer >= Layer::project || is_within(rule.origin.file, places.state);
  if (const std::string path =
          rules::find_missing_path(rule, places.home, is_for_here ? places.workspace : "");
      !path.empty())
    listed.marks.push_back({"path-gone", path + " does not exist"});
  if (const auto match = matches.find({rule.text, rule.origin.file}); match != matches.end())
    listed.last_match = match->second;
  else
    listed.marks.push_back({"never-matched", "it has decided nothing in the audit log"});
  return listed;
}

ListedRule list_set_aside(const SetAside& entry) {
  const std::string why = entry.why == SetAside::Why::untrusted ? "it awaits `gatesh trust`"
                          : entry.why == SetAside::Why::locked  ? "the managed configuration locks it out"
                          : entry.why == SetAside::Why::never   ? "a job's checkout cannot loosen"
                                                                : entry.fault.text();
  return {std::string_view{entry.key}.substr(entry.key.find('.') + 1),
          entry.value,
          entry.origin,
          {},
          {{"not-in-force", why}}};
}

std::string rules_as_text(const std::vector<ListedRule>& listed) {
  std::string text;
  for (const ListedRule& rule : listed) {
    text += concat(rule.list, std::string(6 - rule.list.size(), ' '), printable(rule.text), "\n      ",
                   printable(rule.origin.text()),
                   rule.last_match ? "; last matched " + format_audit_time(*rule.last_match) : "", '\n');
    for (const RuleMark& mark : rule.marks)
      text += concat("      ", mark.name, ": ", printable(mark.why), '\n');
  }
  return listed.empty() ? "There are no rules.\n" : text;
}

std::string rules_as_json(const std::vector<ListedRule>& listed) {
  using Json = nlohmann::ordered_json;
  Json json = Json::array();
  for (const ListedRule& rule : listed) {
    Json marks = Json::object();
    for (const RuleMark& mark : rule.marks) marks[mark.name] = mark.why;
    json.push_back({{"list", rule.list},
                    {"rule", rule.text},
                    {"file", rule.origin.file},
                    {"line", rule.origin.line},
                    {"last_match", rule.last_match ? Json(format_audit_time(*rule.last_match)) : Json{}},
                    {"marks", std::move(marks)}});
  }
  return json_text(json) + '\n';
}

Result<int> show_rules(const Arguments& arguments) {
  TRY_ASSIGN(const Places places, find_places(arguments));
  TRY_ASSIGN(const Config config, load_config(places, Environment::of_this_process(), {}));
  TRY_ASSIGN(const LastMatches matches, read_last_matches(places));
  const Policy& policy = config.policy;
  std::vector<ListedRule> listed;
  for (const auto& [name, list] :
       {std::pair{"deny", &policy.deny}, std::pair{"ask", &policy.ask}, std::pair{"allow", &policy.allow}})
    for (const Rule& rule : *list) listed.push_back(list_rule(name, rule, policy, places, matches));
  for (const SetAside& entry : config.set_aside)
    if (entry.key.starts_with("permissions.")) listed.push_back(list_set_aside(entry));
  Context context{.places = places, .config = config};
  context.situation.walls = {.workspace = places.workspace, .home = places.home};
  ConfinedJudge judge;
  TRY_ASSIGN(const auto restrictions, load_restrictions(context, judge));
  for (const Restriction& restriction : restrictions) {
    const bool is_enforced = restriction.is_matched || !restriction.key_terms.empty();
    listed.push_back({restriction.force == Restriction::Force::hard ? "deny"
                      : is_enforced                                 ? "ask"
                                                                    : "prose",
                      restriction.text,
                      restriction.origin,
                      {},
                      {{is_enforced ? "enforced" : "not-enforced", how_applied(restriction)}}});
  }
  return print(arguments.has("json") ? rules_as_json(listed) : rules_as_text(listed));
}

constexpr Option kRulesOptions[] = {kJsonOption, kWorkspaceOption, kConversationOption};

}  // namespace

constexpr Subcommand kRulesCommand{
    .name = "rules",
    .usage = "[--json]",
    .summary = "each rule, its last match, and which are broad, shadowed or stale",
    .options = kRulesOptions,
    .refusal_inside = "the rules cannot be read",
    .run = show_rules};

}  // namespace gatesh
