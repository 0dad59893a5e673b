#include "runner/approvals/lasting.h"

#include "base/paths.h"
#include "classifier/rules/effect_rules.h"
#include "classifier/rules/meaning.h"
#include "classifier/rules/syntax.h"
#include "classifier/secrets/secrets.h"
#include "runner/approvals/describe.h"

namespace gatesh::approvals {
namespace {

using effects::Effect;
using effects::Invocation;

constexpr size_t kMostLastingRules = 6;
constexpr size_t kLongestLastingRule = 400;

std::optional<Rule> parse_allow_rule(const std::string& text, const Context& context) {
  const Places& places = context.places;
  return rules::parse_rule(text, {.restricts = false,
                                  .home = places.home,
                                  .workspace = places.workspace,
                                  .source_folder = places.workspace})
      .value_or({});
}

std::string bash_rule(std::string_view pattern) {
  std::string text = "Bash(";
  for (const char c : pattern) text += concat(c == '(' || c == ')' || c == '\\' ? "\\" : "", c);
  return text + ')';
}

// What follows it is said once and never again.
bool introduces_message(std::string_view word, const Invocation& call) {
  const bool is_short_option = word.size() > 1 && word[0] == '-' && word[1] != '-';
  return is_one_of(variable_name(word), {"--message", "--body", "--title", "--notes", "--description"}) ||
         (is_one_of(call.program, {"git", "hg", "jj", "svn"}) && is_short_option && has(word, 'm') &&
          std::ranges::any_of(call.normal, [](const std::string& verb) {
            return is_one_of(verb, {"commit", "tag", "merge", "stash", "notes", "describe"});
          }));
}

// Its very words, up to a message or other prose.
std::string rule_for_call(const Invocation& call, const Context& context) {
  if (call.words.empty() || call.hijacked) return {};
  const auto prose = std::find_if(call.words.begin() + 1, call.words.end(), [&call](const std::string& word) {
    return introduces_message(word, call) || word.find_first_of(" \t\n") != std::string::npos;
  });
  const std::string words = join({call.words.begin(), prose}, " ");
  const bool is_whole = prose == call.words.end();
  const auto is_written_so = [&call](const std::string& word) { return has(call.written, word); };
  const bool is_settled = call.words_known || (!is_whole && words.find_first_of("$`") == std::string::npos &&
                                               std::all_of(call.words.begin(), prose, is_written_so));
  // A wildcard stands for the prose alone, so the words before it must say what is done.
  const bool names_act = std::any_of(call.words.begin() + 1, prose,
                                     [](const std::string& word) { return !word.starts_with('-'); });
  const auto widened = parse_allow_rule(bash_rule(words + " *"), context);
  if (!is_settled || has(words, '*') || !(is_whole || names_act) || !widened || rules::is_broad(*widened))
    return {};
  return is_whole ? bash_rule(words) : widened->text;
}

std::string rule_for_path(const Effect& effect, const Walls& walls) {
  if (!rules::is_local_file(effect) || effect.certainty != effects::Certainty::exact ||
      effect.target.find_first_of("*?[\\") != std::string::npos)
    return {};
  const std::string path = is_within(effect.target, walls.workspace)
                               ? concat("./", relative_to(effect.target, walls.workspace))
                               : '/' + effect.target;
  return concat(effect.kind == effects::Kind::read ? "Read(" : "Edit(", path, ')');
}

// For the part of the text that the verdict objects to.
Strings rules_to_try(const Verdict& verdict, const effects::Analysis& analysis, const Context& context) {
  const auto is_meant = [&verdict](effects::Span span) {
    return span.begin <= verdict.end && verdict.begin <= span.end;
  };
  Strings texts;
  for (const Effect& effect : analysis.effects)
    if (effect.redirection && is_meant(effect.span))
      texts.push_back(rule_for_path(effect, context.situation.walls));
  for (const Invocation& call : analysis.invocations)
    if (call.in_text && !call.is_builtin && is_meant(call.span) && (!call.is_wrapper || !call.script.empty()))
      texts.push_back(rule_for_call(call, context));
  return texts;
}

bool is_same_objection(const Verdict& one, const Verdict& other) {
  return one.decision == other.decision && one.begin == other.begin && one.reason == other.reason;
}

}  // namespace

Lasting lasting_rules(Verdict verdict, const effects::Analysis& analysis, const std::string& offered,
                      const JudgeUnder& judge_under, const Context& context) {
  const Strings secrets = context.secret_values();
  Policy policy = context.config.policy;
  Lasting lasting;
  // Adds the rule if it answers the present objection.
  const auto try_rule = [&](const std::string& text) {
    if (text.empty() || text.size() > kLongestLastingRule || printable(text) != text ||
        mask_secrets(text, secrets) != text)
      return false;
    auto rule = parse_allow_rule(text, context);
    if (!rule) return false;
    if (rule->kind == Rule::Kind::bash)
      rule->scripts = rules::Meaning{*rule, policy, context.situation, context.situation.folder}.scripts();
    policy.allow.push_back(*rule);
    Verdict next = judge_under(policy);
    next.reason = mask_secrets(next.reason, secrets);
    if (is_same_objection(next, verdict)) {
      policy.allow.pop_back();
      return false;
    }
    verdict = std::move(next);
    lasting.allow.push_back({text, std::move(rule->scripts)});
    return true;
  };
  while (verdict.decision != Decision::allow) {
    Strings texts = rules_to_try(verdict, analysis, context);
    texts.insert(texts.begin(), offered);
    texts.resize(std::min(texts.size(), kMostLastingRules));
    const bool is_by_rule = !verdict.rule.empty();
    if (is_by_rule || lasting.allow.size() == kMostLastingRules || std::ranges::none_of(texts, try_rule))
      return {};
  }
  return lasting;
}

Lasting lasting_openings(const Leave& needs, const Walls& walls) {
  Lasting lasting{.write = needs.grant.write};
  for (const HostGrant& host : needs.grant.hosts) lasting.hosts.push_back(destination_of(host));
  const bool is_guarded = std::ranges::any_of(lasting.write, [&walls](const std::string& path) {
    return is_within_any(path, walls.write) || is_within_any(path, walls.hidden) ||
           is_within_any(path, walls.read) || !is_within(path, walls.home) ||
           relative_to(path, walls.home).starts_with('.');
  });
  return is_guarded || needs.destroys_unkept ? Lasting{} : lasting;
}

}  // namespace gatesh::approvals
