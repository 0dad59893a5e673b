// A flag that a table lacks may take the next word, or leave it to be the verb or an operand.
#pragma once

#include <vector>

#include "classifier/effects/arguments.h"
#include "classifier/tools/catalog.h"

namespace gatesh::effects {

// The words as they would be if some of those flags took a value, which is left out.
[[nodiscard]] std::vector<Values> other_readings(Words words, const Arguments& as_read,
                                                 const tools::Table& table);

}  // namespace gatesh::effects
