// PowerShell and cmd, as Linux and WSL can start them. Their text is read only as a list of commands, with no
// variables or control flow; the cmdlets and programs themselves are in tools/tables/windows.yaml.
#pragma once

#include <span>

#include "classifier/effects/programs/programs.h"

namespace gatesh::effects {

[[nodiscard]] std::span<const Handler> windows_handlers();

}  // namespace gatesh::effects
