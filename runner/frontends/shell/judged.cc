#include "runner/frontends/shell/judged.h"

#include "base/secrets/secrets.h"
#include "classifier/gate.h"
#include "classifier/grants/remotes.h"
#include "runner/frontends/clients/tool_gate.h"
#include "runner/frontends/shell/prompt.h"

namespace gatesh {
namespace {

// As a command of their own, with an approval of their own. They come with every command and the agent did
// not type them, so neither a mode that asks about each command nor a model is put to them.
approvals::Settled settle_steps(const clients::UnknownSteps& steps, const Context& context,
                                approvals::Purpose purpose) {
  Policy policy = context.config.policy;
  policy.mode = std::max(policy.mode, Mode::automatic);
  Verdict verdict = judge(steps.judged, context.situation, policy);
  fit_to_context(verdict, context);
  verdict.for_model = nullptr;
  verdict.begin = verdict.end = 0;
  if (verdict.decision == Decision::allow) return {std::move(verdict)};
  verdict.reason = "in a step that the client puts before each command, " + verdict.reason;
  verdict.safer.clear();
  return approvals::settle(std::move(verdict), {steps.judged, context.situation}, context, purpose);
}

}  // namespace

Result<Judged> judge_invocation(const ShellInvocation& invocation, Context& context,
                                approvals::Purpose purpose) {
  TRY_ASSIGN(Script script, read_script(invocation, context));
  std::string with_start_up;
  if (!invocation.start_up_file.empty())
    with_start_up = concat("source ", shell_quote(invocation.start_up_file), '\n', script.text);
  Verdict verdict =
      judge(with_start_up.empty() ? script.text : with_start_up, context.situation, context.config.policy);
  if (!with_start_up.empty()) verdict.begin = verdict.end = 0;
  if (const size_t count = context.config.set_aside.size(); count > 0)
    verdict.steps.push_back({"settings", concat(count, count == 1 ? " entry is" : " entries are",
                                                " not in force; see gatesh trust --list")});
  fit_to_context(verdict, context);
  // A live shell has no text yet: each of its lines is settled by itself.
  if (invocation.is_live() && with_start_up.empty()) return Judged{{std::move(verdict)}, std::move(script)};
  const approvals::JudgedText question{with_start_up.empty() ? script.text : with_start_up,
                                       context.situation};
  if (purpose == approvals::Purpose::run) TRY(clients::accept_offer(script.text, context));
  std::optional<approvals::Settled> steps;
  if (invocation.unwrapped && invocation.unwrapped->unknown) {
    steps = settle_steps(*invocation.unwrapped->unknown, context, purpose);
    if (steps->verdict.decision != Decision::allow) return Judged{*std::move(steps), std::move(script)};
  }
  approvals::Settled settled = settle(verdict, question, context, purpose);
  if (invocation.asks_on_terminal && !context.config.is_job && settled.verdict.decision == Decision::ask &&
      !settled.id.empty()) {
    const auto is_approved = approvals::ask_on_terminal(context.places, settled.id);
    if (!is_approved)
      settled.notices.push_back(printable(is_approved.error().text()));
    else if (*is_approved)
      settled = settle(std::move(verdict), question, context, purpose);
    else
      settled.notices = {"the person said no."};
  }
  if (settled.verdict.decision == Decision::ask && context.places.git && contains(script.text, "git"))
    if (const Status sound =
            grants::check_record_of_remotes(context.places.git->common + "/config", context.situation.walls);
        !sound)
      settled.notices.push_back(printable(sound.error().text()));
  return Judged{std::move(settled), std::move(script), std::move(steps)};
}

void fit_to_context(Verdict& verdict, const Context& context) {
  verdict.grant = context.narrowed(std::move(verdict.grant));
  if (verdict.decision == Decision::allow) return;
  const Strings secrets = context.secret_values();
  verdict.reason = mask_secrets(verdict.reason, secrets);
  verdict.safer = mask_secrets(verdict.safer, secrets);
}

std::string command_line(const Strings& words) {
  std::string text;
  for (const std::string& word : words) text += concat(text.empty() ? "" : " ", shell_quote(word));
  return text;
}

AuditRecord record_of(std::string_view command, const Verdict& verdict, const Context& context) {
  AuditRecord record = make_audit_record(command, verdict, context.secret_values());
  record.workspace = context.places.workspace;
  record.folder = context.places.folder;
  record.conversation = context.conversation;
  record.syslog = context.config.syslog;
  return record;
}

}  // namespace gatesh
