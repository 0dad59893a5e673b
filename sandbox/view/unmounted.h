// A view for the tier that cannot mount: the same plan, carried out with Landlock rules and symlinks.
#pragma once

#include "sandbox/view/plan.h"

namespace gatesh::sandbox {

// `mounts` has a mask for each file of root's that other users could not read. It is an error if something
// hidden lies in a writable folder, since a rule cannot be taken back below its folder.
Result<LandlockRules> rules_for(const std::vector<Mount>& mounts, const Walls& walls, const Strings& devices);

// A folder under /tmp for TMPDIR, named after `key`. One in the state folder would leave no room for the name
// of a socket.
Result<std::string> make_short_temporary_folder(std::string_view key);
// The name that it tries first.
[[nodiscard]] std::string short_temporary_name(std::string_view key, int attempt = 0);

}  // namespace gatesh::sandbox
