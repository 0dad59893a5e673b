// What a command is told of the walls that it met.
#pragma once

#include "runner/settings/context.h"
#include "sandbox/guard/refusal.h"

namespace gatesh {

[[nodiscard]] std::string describe_refusal(const sandbox::Refusal& refusal, const Context& context);

// Programs try many writes that they can do without, in their installations and in the system's folders. A
// write among the person's own files was meant, whatever the command's status.
[[nodiscard]] bool was_surely_meant(const sandbox::Refusal& refusal, const Walls& walls);

// `folders` is not empty.
[[nodiscard]] std::string describe_listings(const Strings& folders, const Walls& walls);

}  // namespace gatesh
