// The folders that the person has given Claude Code, with `--add-dir` or `/add-dir`.
#pragma once

#include "runner/settings/places.h"

namespace gatesh::clients::claude {

// Makes those of the client's process the conversation's, with `typed` if one has just been added. Returns
// what went wrong, for the person.
[[nodiscard]] Strings follow_added_folders(const Places& places, const std::string& conversation,
                                           const Environment& environment, const std::string& typed = {});

}  // namespace gatesh::clients::claude
