#include "runner/authority/lasting.h"

#include "base/gate/rule_syntax.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "classifier/rules/effect_rules.h"
#include "classifier/rules/meaning.h"
#include "runner/records/approvals/describe.h"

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
  if (is_one_of(variable_name(word), {"--message", "--body", "--title", "--notes", "--description"}))
    return true;
  if (is_one_of(call.program, {"gh", "glab"})) return is_one_of(word, {"-b", "-t", "-m"});
  const auto takes_message = [](const std::string& verb) {
    return is_one_of(verb, {"commit", "tag", "merge", "stash", "notes", "describe"});
  };
  return is_one_of(call.program, {"git", "hg", "jj", "svn"}) &&
         std::ranges::any_of(call.normal, takes_message) && word.starts_with('-') &&
         !word.starts_with("--") && has(word, 'm');
}

// Its very words, with a wildcard only in a message's place.
std::string rule_for_call(const Invocation& call, const Context& context) {
  if (call.words.empty() || call.hijacked) return {};
  const auto is_message = [&call](const std::string& word) { return introduces_message(word, call); };
  const auto needs_quotes = [](const std::string& word) {
    return word.empty() || word.find_first_of(" \t\n'\"\\;&|<>()$`") != std::string::npos;
  };
  // A rule is read as shell text, so only the words as written keep such an argument whole.
  const Strings known{call.words.begin(), std::ranges::find_if(call.words, is_message)};
  const bool has_message = known.size() < call.words.size();
  const Strings plain{known.begin(), std::ranges::find_if(known, needs_quotes)};
  const bool is_quoted = plain.size() < known.size();
  const std::string words = join(is_quoted ? call.written : known, " ");
  if (plain.empty() || (is_quoted && has_message) || words.find_first_of("*$`") != std::string::npos)
    return {};
  const auto widened = parse_allow_rule(bash_rule(join(plain, " ") + " *"), context);
  if (!widened || rules::is_broad(*widened, context.config.policy.tool_facts)) return {};
  return has_message ? widened->text : bash_rule(words);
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

// Its words then do not say what it does: `sqlite3 shop.db <<END`.
bool is_driven_by_document(const Invocation& call, std::string_view text) {
  const std::string_view rest = text.substr(std::min(call.span.begin, text.size()));
  return contains(rest.substr(0, rest.find_first_of("\n;|&")), "<<") &&
         !is_one_of(call.program, {"git", "gh", "glab"});
}

// For the part of the text that the verdict objects to.
Strings rules_to_try(const Verdict& verdict, std::string_view text, const effects::Analysis& analysis,
                     const Context& context) {
  const auto is_meant = [&verdict](effects::Span span) {
    return span.begin <= verdict.end && verdict.begin <= span.end;
  };
  Strings texts;
  for (const Effect& effect : analysis.effects)
    if (effect.redirection && is_meant(effect.span))
      texts.push_back(rule_for_path(effect, context.situation.walls));
  for (const Invocation& call : analysis.invocations)
    if (call.in_text && !call.is_builtin && is_meant(call.span) &&
        (!call.is_wrapper || !call.script.empty()) && !is_driven_by_document(call, text))
      texts.push_back(rule_for_call(call, context));
  return texts;
}

bool is_same_objection(const Verdict& one, const Verdict& other) {
  return one.decision == other.decision && one.begin == other.begin && one.reason == other.reason;
}

}  // namespace

Lasting lasting_rules(Verdict verdict, const effects::Analysis& analysis, const JudgedText& question,
                      const JudgeUnder& judge_under, const Context& context) {
  const Strings secrets = context.secret_values();
  Policy policy = context.config.policy;
  if (verdict.category == kLoadCategory) return {.read = verdict.grant.load};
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
    // No model is asked here, so only a rule that covers it all is known to answer one.
    if (is_same_objection(next, verdict) || (verdict.stage == Stage::model && next.rule.empty())) {
      policy.allow.pop_back();
      return false;
    }
    verdict = std::move(next);
    lasting.allow.push_back({text, std::move(rule->scripts)});
    return true;
  };
  while (verdict.decision != Decision::allow) {
    Strings texts = rules_to_try(verdict, question.text, analysis, context);
    texts.insert(texts.begin(), question.rule);
    texts.resize(std::min(texts.size(), kMostLastingRules));
    const bool is_by_rule = !verdict.rule.empty();
    if (is_by_rule || lasting.allow.size() == kMostLastingRules || std::ranges::none_of(texts, try_rule))
      return {};
  }
  return lasting;
}

Lasting lasting_openings(const Approval& needs, const Walls& walls) {
  Lasting lasting{.write = needs.grant.write, .read = needs.grant.load};
  for (const HostGrant& host : needs.grant.hosts) lasting.hosts.push_back(destination_of(host));
  const bool is_guarded = std::ranges::any_of(lasting.write, [&walls](const std::string& path) {
    return is_within_any(path, walls.write) || is_within_any(path, walls.hidden) ||
           is_within_any(path, walls.read) || !is_within(path, walls.home) ||
           relative_to(path, walls.home).starts_with('.');
  });
  return is_guarded || needs.destroys_unkept ? Lasting{} : lasting;
}

}  // namespace gatesh::approvals
