#include "runner/judged.h"

#include "classifier/gate.h"
#include "classifier/grants/remotes.h"
#include "classifier/secrets/secrets.h"
#include "runner/approvals/prompt.h"
#include "runner/clients/tool_gate.h"

namespace gatesh {

Result<Judged> judge_invocation(const ShellInvocation& invocation, Context& context,
                                approvals::Purpose purpose) {
  TRY_ASSIGN(Script script, read_script(invocation, context));
  std::string with_start_up;
  if (!invocation.start_up_file.empty())
    with_start_up = concat("source ", shell_quote(invocation.start_up_file), '\n', script.text);
  else if (invocation.unwrapped && !invocation.unwrapped->beside.empty())
    with_start_up = concat(invocation.unwrapped->beside, '\n', script.text);
  Verdict verdict =
      judge(with_start_up.empty() ? script.text : with_start_up, context.situation, context.config.policy);
  if (!with_start_up.empty()) verdict.begin = verdict.end = 0;
  if (const size_t count = context.config.set_aside.size(); count > 0)
    verdict.steps.push_back({"settings", concat(count, count == 1 ? " entry is" : " entries are",
                                                " not in force; see gatesh trust --list")});
  fit_to_context(verdict, context);
  // A live shell has no text yet: each of its lines is settled by itself.
  if (invocation.is_live() && with_start_up.empty()) return Judged{{std::move(verdict)}, std::move(script)};
  // A client's hook saw only the command, and the person answered about that.
  const approvals::Question question{invocation.start_up_file.empty() ? script.text : with_start_up,
                                     context.situation};
  if (purpose == approvals::Purpose::run) TRY(clients::accept_offer(script.text, context));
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
  return Judged{std::move(settled), std::move(script)};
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
