// An invocation with its verdict. `check` and the real run share this, so they cannot disagree.
#pragma once

#include "classifier/verdict.h"
#include "runner/context.h"
#include "runner/invocation.h"
#include "runner/script.h"

namespace gatesh {

struct Judged {
  Script script;
  Verdict verdict;  // its words hold no secret, and its grant is what the profile allows
};

Result<Judged> judge_invocation(const ShellInvocation& invocation, Context& context);

}  // namespace gatesh
