#include "runner/judged.h"

#include "classifier/gate.h"
#include "classifier/secrets/secrets.h"

namespace gatesh {

Result<Judged> judge_invocation(const ShellInvocation& invocation, Context& context) {
  TRY_ASSIGN(Script script, read_script(invocation, context));
  std::string with_start_up;
  if (!invocation.start_up_file.empty())
    with_start_up = concat("source ", shell_quote(invocation.start_up_file), '\n', script.text);
  Verdict verdict =
      judge(with_start_up.empty() ? script.text : with_start_up, context.situation, context.config.policy);
  if (!with_start_up.empty()) verdict.begin = verdict.end = 0;
  fit_to_context(verdict, context);
  return Judged{std::move(script), std::move(verdict)};
}

void fit_to_context(Verdict& verdict, const Context& context) {
  verdict.grant = context.narrowed(std::move(verdict.grant));
  if (verdict.decision == Decision::allow) return;
  const Strings secrets = context.secret_values();
  verdict.reason = mask_secrets(verdict.reason, secrets);
  verdict.safer = mask_secrets(verdict.safer, secrets);
}

AuditRecord record_of(std::string_view command, const Verdict& verdict, const Context& context) {
  AuditRecord record = make_audit_record(command, verdict, context.secret_values());
  record.workspace = context.places.workspace;
  record.folder = context.places.folder;
  record.conversation = context.conversation;
  return record;
}

}  // namespace gatesh
