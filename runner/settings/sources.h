// Finds and parses the files that configure gatesh.
#pragma once

#include <string>
#include <vector>

#include "base/settings_file.h"
#include "runner/settings/config.h"

namespace gatesh {

struct ConfigSource {
  Layer layer = Layer::user;
  bool is_claude_file = false;
  std::string path;
  std::string folder;  // where a rule's `/p` starts
  Setting root;
  bool is_standing = false;  // written by `gatesh approve --always` and `gatesh mode`
};

// Those that exist, from the managed layer to the local one. One that cannot be read is an error.
Result<std::vector<ConfigSource>> read_config_sources(const Places& places, const Environment& environment,
                                                      const ManagedFolders& managed);

}  // namespace gatesh
