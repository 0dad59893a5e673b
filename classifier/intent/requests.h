// Whether a request covers an effect: that action, on that target, and no wider.
#pragma once

#include "classifier/intent/deed.h"
#include "classifier/intent/reading.h"

namespace gatesh::intent {

enum class Fit : uint8_t {
  none,
  action,  // the action, with no other target named: enough to lift "don't change anything yet"
  whole,
};

[[nodiscard]] Fit fit_of(const Statement& request, const Deed& deed);

}  // namespace gatesh::intent
