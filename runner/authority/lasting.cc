#include "runner/authority/lasting.h"

#include "base/gate/rule_syntax.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "runner/authority/fall_back.h"
#include "runner/records/approvals/describe.h"

namespace gatesh::approvals {
namespace {

constexpr size_t kMostLastingRules = 6;
constexpr size_t kLongestLastingRule = 400;

bool is_same_objection(const Verdict& one, const Verdict& other) {
  return one.decision == other.decision && one.begin == other.begin && one.reason == other.reason;
}

}  // namespace

Lasting lasting_rules(const Question& question, const Finding& finding, const Hearing& hearing) {
  if (finding.verdict.category == Category::load) return {.read = finding.grant.load};
  const Context& context = hearing.context;
  Verdict verdict = finding.verdict;
  Policy policy = context.config.policy;
  Lasting lasting;
  // Adds the rule if it answers the present objection.
  const auto try_rule = [&](const std::string& text) {
    if (text.empty() || text.size() > kLongestLastingRule || printable(text) != text ||
        mask_secrets(text, context.secrets.values) != text)
      return false;
    auto rule = rules::parse_allow_rule(text, context.situation.walls);
    if (!rule || rules::is_broad(*rule, policy.tool_facts)) return false;
    if (rule->kind == Rule::Kind::bash) {
      auto scripts = hearing.judge.ask(query::ScriptsOfRule{*rule}, context.situation, policy,
                                       {.while_waiting = hearing.while_waiting});
      if (!scripts) return false;
      rule->scripts = *std::move(scripts);
    }
    policy.allow.push_back(*rule);
    auto next = assess_under(finding.has_fallen_back ? fallen_back(policy) : policy, question, hearing);
    // No model is asked here, so only a rule that covers it all is known to answer one.
    if (!next || is_same_objection(next->verdict, verdict) ||
        (verdict.stage == Stage::model && next->verdict.rule.empty())) {
      policy.allow.pop_back();
      return false;
    }
    verdict = std::move(next->verdict);
    lasting.allow.push_back({text, std::move(rule->scripts)});
    return true;
  };

  while (verdict.decision != Decision::allow) {
    if (!verdict.rule.empty() || lasting.allow.size() == kMostLastingRules) return {};
    Strings texts =
        hearing.ask(query::SuggestRules{subject_of(question), {verdict.begin, verdict.end}}).value_or({});
    texts.resize(std::min(texts.size(), kMostLastingRules));
    if (std::ranges::none_of(texts, try_rule)) return {};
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
