// Which of the caller's variables a command gets.
#pragma once

#include "runner/settings/context.h"

namespace gatesh {

// Divides them between the situation and the secrets. `dropped` are wildcards for those that go in any case.
void withhold_variables(const Environment& callers, const Strings& dropped, Context& context);

}  // namespace gatesh
