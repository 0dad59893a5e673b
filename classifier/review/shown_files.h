// The files that a command prints from their start, as an agent does to read them.
#pragma once

#include <vector>

#include "base/shown_file.h"
#include "classifier/review/inquiry.h"

namespace gatesh::review {

[[nodiscard]] std::vector<ShownFile> files_shown(const Inquiry& inquiry);

}  // namespace gatesh::review
