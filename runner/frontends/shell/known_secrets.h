// Which values are masked in a command's output and in the logs.
#pragma once

#include "runner/settings/context.h"

namespace gatesh {

// Adds the secrets in these files to those of the caller's variables, and sets the situation's masking. A
// value that was committed when the conversation first met it is no secret: masking `postgres` would only
// falsify the source code that the agent reads.
void list_known_secrets(const Strings& dotenv_files, Context& context);

}  // namespace gatesh
