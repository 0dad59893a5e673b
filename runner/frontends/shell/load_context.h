// Puts together all that is known about a command before its text is looked at.
#pragma once

#include <string>

#include "base/channel.h"
#include "runner/settings/context.h"

namespace gatesh {

// Reads the configuration, and changes nothing but caches. A `supervisor` is connected as soon as it is known
// which, if that one is running, so that it gets ready meanwhile.
Result<Context> load_context(const Environment& callers, const WorkspaceChoice& workspace,
                             const Overrides& overrides, Channel* supervisor = nullptr);

// Never gatesh itself, whatever name it was called by.
Result<std::string> find_real_bash(const Environment& environment, const Walls& walls);

}  // namespace gatesh
