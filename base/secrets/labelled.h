// Secrets that only their label gives away: assignments, headers and password flags.
#pragma once

#include "base/secrets/shapes.h"

namespace gatesh::secrets {

// Appends in order, and leaves `line` unset.
void find_labelled_values(std::string_view text, Purpose purpose, std::vector<SecretFinding>& found);

}  // namespace gatesh::secrets
