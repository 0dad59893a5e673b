// Questions to the person on a terminal.
#pragma once

#include <string_view>

#include "runner/settings/places.h"

namespace gatesh::approvals {

// Whether they approved the block. An error if there is no terminal.
Result<bool> ask_on_terminal(const Places& places, std::string_view id);

// On standard input, which is a terminal. Anything but a yes is a no.
[[nodiscard]] bool confirm_on_terminal(std::string_view question);

}  // namespace gatesh::approvals
