// The main job: judge a command, then run it in the sandbox.
#pragma once

#include "runner/invocation.h"

namespace gatesh {

// Returns only if the command did not run to its end.
Result<int> run_shell(ShellInvocation invocation, const Environment& environment);

}  // namespace gatesh
