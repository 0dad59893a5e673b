// What a workspace's own files say of its secrets, and of what it needs from outside. Looking takes too long
// to do for each command, so the answer is kept until something that it rests on may have changed.
#pragma once

#include "base/walls.h"
#include "runner/settings/places.h"

namespace gatesh {

struct Survey {
  Strings dotenv_files;
  // Clean paths that its symlinks lead to, and that its manifests name. Anybody may have written these.
  Strings outside_paths;

  void serialize(auto& archive) { archive(dotenv_files, outside_paths); }
};

// Of the workspace and the folders added to it. A change at their tops is seen at once, and one further down
// within a minute.
[[nodiscard]] Survey survey_workspace(const Walls& walls, const Places& places);

// Whether a change to such a file, or any new symlink, calls for forget_survey().
[[nodiscard]] bool is_surveyed_name(std::string_view name);
void forget_survey(const Places& places);

}  // namespace gatesh
