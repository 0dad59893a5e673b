// A flag that a table lacks may take the next word, or leave it to be the verb or an operand.
#pragma once

#include <functional>

#include "classifier/effects/arguments.h"
#include "classifier/tools/catalog.h"

namespace gatesh::effects {

// Offers the words as they would be if some of those flags took a value, which is left out, for as long as
// `take` returns true.
void offer_other_readings(Words words, const Arguments& as_read, const tools::Table& table,
                          const std::function<bool(Values)>& take);

}  // namespace gatesh::effects
