// What the agent is told as a conversation starts, so that it does not find the walls by walking into them.
#pragma once

#include <string>

#include "runner/settings/context.h"

namespace gatesh::clients {

[[nodiscard]] std::string briefing_for(const Context& context);

}  // namespace gatesh::clients
