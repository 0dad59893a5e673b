// Whether an effect crosses a boundary that the person set.
#pragma once

#include "classifier/intent/action.h"
#include "classifier/intent/reading.h"

namespace gatesh::intent {

[[nodiscard]] bool crosses(const Utterance& boundary, const CommandAction& action);

}  // namespace gatesh::intent
