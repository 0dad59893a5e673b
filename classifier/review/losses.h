// Puts what the evidence says would be lost into words.
#pragma once

#include <string_view>

#include "classifier/review/inquiry.h"

namespace gatesh::review {

// What destroying these clean paths would lose, less what the command saves first. `verb` is "delete" or
// the like.
Checked find_lost_work(const Strings& paths, std::string_view verb, const Effect& effect, Inquiry& inquiry);

}  // namespace gatesh::review
