// husky rewrites its hook stubs in .husky/_ after every install. Once git is set to run them they are
// protected, and the refusal would fail the install. They are already in place, so the rewrite is let seem to
// succeed.
#pragma once

#include <optional>

#include "base/walls.h"
#include "sandbox/watch/file_call.h"

namespace gatesh {

[[nodiscard]] std::optional<sandbox::Answer> humour_husky(const sandbox::FileCall& call,
                                                          const sandbox::Tracee& tracee, const Walls& walls);

}  // namespace gatesh
