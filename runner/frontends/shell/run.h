// The main job: judge a command, then run it in the sandbox.
#pragma once

#include <functional>

#include "runner/frontends/shell/invocation.h"

namespace gatesh {

struct Context;
struct Judged;

// Told the verdict before anything runs.
using VerdictListener = std::function<void(const Judged&, const Context&)>;

// Returns only if the command did not run to its end.
Result<int> run_shell(ShellInvocation invocation, Environment environment,
                      const VerdictListener& listener = {});

}  // namespace gatesh
