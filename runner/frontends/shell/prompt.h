// `--ask tty`: asks the person on the controlling terminal.
#pragma once

#include <string_view>

#include "runner/settings/places.h"

namespace gatesh::approvals {

// Whether they approved the block. An error if there is no terminal.
Result<bool> ask_on_terminal(const Places& places, std::string_view id);

}  // namespace gatesh::approvals
