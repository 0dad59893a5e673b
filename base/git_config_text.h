// Writes git's settings in the form that parse_git_config reads.
#pragma once

#include <string>

#include "base/git_config.h"

namespace gatesh {

[[nodiscard]] std::string git_config_text(const GitSettings& settings);

}  // namespace gatesh
