// A wrapper's unknown steps may come from files that the agent writes, so they never share a command's grant.
// They then run first, as a command of their own, and only what they export is passed on.
#pragma once

#include <string>
#include <string_view>

#include "runner/frontends/shell/judged.h"

namespace gatesh {

constexpr int kExportsDescriptor = 63;

[[nodiscard]] bool must_run_steps_apart(const Judged& judged);

// Shell text that runs the steps, and lists the variables on kExportsDescriptor before and after them.
[[nodiscard]] std::string steps_with_listing(const clients::UnknownSteps& steps);

// Shell text that sets what the steps changed, less what would put other code in the place of `command`.
// Nothing if the listing is cut short.
[[nodiscard]] std::optional<std::string> replay_exports(std::string_view listing, std::string_view command,
                                                        const Context& context);

}  // namespace gatesh
