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
  verdict.grant = context.narrowed(std::move(verdict.grant));
  if (const size_t count = context.config.set_aside.size(); count > 0)
    verdict.steps.push_back({"settings", concat(count, count == 1 ? " entry is" : " entries are",
                                                " not in force; see gatesh trust --list")});
  if (verdict.decision != Decision::allow) {
    const Strings secrets = context.secret_values();
    verdict.reason = mask_secrets(verdict.reason, secrets);
    verdict.safer = mask_secrets(verdict.safer, secrets);
  }
  return Judged{std::move(script), std::move(verdict)};
}

}  // namespace gatesh
