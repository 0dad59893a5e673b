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

// Where `gatesh approve --always` and `gatesh mode` write, and that file as a layer of settings, if it
// exists.
[[nodiscard]] std::string saved_choices_file(const Places& places);
Result<std::optional<Setting>> read_saved_choices(const Places& places);

}  // namespace gatesh
