// An invocation with its verdict. `check` and the real run share this, so they cannot disagree.
#pragma once

#include <optional>

#include "base/gate/verdict.h"
#include "runner/authority/settle.h"
#include "runner/frontends/shell/invocation.h"
#include "runner/frontends/shell/script.h"
#include "runner/records/audit/record.h"
#include "runner/settings/context.h"

namespace gatesh {

struct Judged : approvals::Settled {
  Script script;
  // For the unknown steps of a client's wrapper, once they have been allowed by themselves.
  std::optional<approvals::Settled> steps;
};

Result<Judged> judge_invocation(const ShellInvocation& invocation, Context& context,
                                approvals::Purpose purpose = approvals::Purpose::look);

// Masks the context's secrets in the verdict's words, and narrows its grant to what the profile allows.
void fit_to_context(Verdict& verdict, const Context& context);

// A program's words as shell text.
[[nodiscard]] std::string command_line(const Strings& words);

[[nodiscard]] AuditRecord record_of(std::string_view command, const Verdict& verdict, const Context& context);

}  // namespace gatesh
