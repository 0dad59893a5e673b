// The `classifier` section.
#pragma once

#include <optional>

#include "base/settings_file.h"
#include "runner/settings/config.h"

namespace gatesh {

// Nothing if it names no model.
Result<std::optional<ModelSettings>> parse_classifier(const Setting& section);

}  // namespace gatesh
