// The paths beyond the walls that a command needs once it is approved.
#pragma once

#include <span>

#include "base/grant.h"
#include "classifier/review/inquiry.h"

namespace gatesh::review {

// `contested` are the effects that the review objected to. Only they can open a credential, a personal
// file or anything for writing, so whatever is opened has been cleared or is being asked about. The home
// folder and `/` are never opened whole.
[[nodiscard]] Grant grant_paths(Inquiry& inquiry, std::span<const Effect* const> contested);

}  // namespace gatesh::review
