// Walls that a command meets without any call being refused: to it, a variable is just unset and a file
// absent.
#pragma once

#include "runner/supervisor/protocol.h"

namespace gatesh {

// For a command that has failed: the withheld variables and hidden paths that it, or a script that it runs,
// names, and its `sudo`. Each note says what the person can do.
[[nodiscard]] Strings explain_unseen_walls(const RunRequest& request);

}  // namespace gatesh
