// Keeps YAML files in parsed form: yaml-cpp takes longer to start than the rest of loading takes in all.
#pragma once

#include <string>

#include "base/gate/policy.h"
#include "base/settings_file.h"

namespace gatesh {

// As read_settings. The file is read each time, and the kept form is used only for the very same bytes.
Result<Setting> read_yaml_cached(const std::string& path, Layer layer, const std::string& state_folder);

}  // namespace gatesh
