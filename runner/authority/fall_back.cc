#include "runner/authority/fall_back.h"

#include <utility>

#include "base/gate/rule_syntax.h"

namespace gatesh {

Policy fallen_back(Policy policy) {
  policy.mode = Mode::manual;
  std::erase_if(policy.allow, [&policy](const Rule& rule) {
    return rules::is_broad(rule, policy.tool_facts) ||
           (rule.kind == Rule::Kind::bash && policy.auto_mode.classify_all_shell);
  });
  return policy;
}

std::string fall_back_notice(const approvals::Tally& tally, const Context& context) {
  return concat("after ", tally.why_fallen_back(),
                context.is_attended ? ", the mode has dropped from auto to manual"
                                    : ", nothing outside the workspace is opened",
                " until the person answers or speaks again.");
}

Status apply_fall_back(const Question& question, const Hearing& hearing, Finding& finding) {
  const Context& context = hearing.context;
  if (!approvals::can_fall_back(context)) return {};
  if (const auto* start = std::get_if<ProgramStart>(&question)) {
    const bool goes_ahead =
        finding.verdict.decision == Decision::allow || is_cleared_with_text(*start, hearing);
    if (goes_ahead && !context.is_attended && !finding.grant.empty() &&
        hearing.running->approval == approvals::Approval{} && approvals::has_fallen_back(context))
      finding.grant = finding.earned = {};
    return {};
  }
  if (finding.verdict.decision != Decision::allow) return {};
  const approvals::Tally tally = approvals::read_tally(context);
  if (!tally.has_fallen_back()) return {};

  const auto ask = [&finding](std::string reason) {
    finding.verdict.tighten(Stage::rule, {Decision::ask, Category::mode, std::move(reason)});
  };
  if (context.is_attended) {
    TRY_ASSIGN(Finding stricter, assess_under(fallen_back(context.config.policy), question, hearing));
    if (stricter.verdict.decision == Decision::allow) return {};
    finding.verdict = std::move(stricter.verdict);
  } else if (!finding.grant.write.empty()) {
    // Without its grant the write would land in the sandbox's own home folder, and seem to succeed.
    ask(concat("the command would write to ", finding.grant.write.front(), '.'));
  } else if (std::exchange(finding.grant, {}).empty()) {
    return {};
  } else if (std::holds_alternative<ToolUse>(question)) {
    ask(concat("the call reaches outside the workspace, which is ", context.places.workspace, '.'));
  }
  finding.has_fallen_back = true;
  finding.notices.push_back(fall_back_notice(tally, context));
  return {};
}

}  // namespace gatesh
