// Takes the tokens that a checkout leaves in git's settings out of the workspace, where the tier without
// namespaces could not hide them.
//
// They move to a file outside, which the settings include by a path that starts with `~`. So git outside the
// sandbox still finds them, and inside, where `~` is the private home, it finds no file and passes on.
#pragma once

#include "base/gate/situation.h"
#include "runner/settings/places.h"

namespace gatesh::ci {

// For the workspace's repository, those up to two folders down, and their submodules. Adds the files that
// hold tokens to the walls' hidden ones.
Status hide_git_tokens(const Places& places, Situation& situation, std::string_view runners_temporary_folder);

}  // namespace gatesh::ci
