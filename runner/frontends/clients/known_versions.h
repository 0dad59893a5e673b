// The versions of files that a conversation has read or written whole. A tool may write over such a file as
// if it were editing it.
#pragma once

#include <span>

#include "base/shown_file.h"
#include "runner/settings/places.h"

namespace gatesh::clients {

// Passes over a file that is longer than the part shown.
Status note_known_versions(const Places& places, const std::string& conversation,
                           std::span<const ShownFile> files);

[[nodiscard]] Strings known_versions(const Places& places, const std::string& conversation);

}  // namespace gatesh::clients
