// An invocation with its ruling. `check` and the real run share this, so they cannot disagree.
#pragma once

#include <optional>

#include "runner/frontends/shell/invocation.h"
#include "runner/frontends/shell/petitioner.h"
#include "runner/frontends/shell/script.h"

namespace gatesh {

struct Judged {
  Script script;
  Ruling ruling;
  Strings notices;  // the ruling's, and any of the shell's own
  // For the unknown steps of a client's wrapper, once they have been allowed by themselves.
  std::optional<Ruling> steps;
  SupervisorConnection supervisor;
};

Result<Judged> judge_invocation(const ShellInvocation& invocation, Context& context,
                                Purpose purpose = Purpose::look, const ReadyToRun& ready = {},
                                Channel supervisor = {});

}  // namespace gatesh
