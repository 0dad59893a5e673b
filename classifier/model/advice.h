// What a model's advice may do to a verdict. It adds a block by naming a rule, and clears one only on terms
// that are checked here, so that a weak or deceived model leaves the gate no worse than it is with none.
#pragma once

#include "base/gate/assessment.h"
#include "base/gate/model.h"
#include "base/gate/policy.h"
#include "classifier/model/case.h"

namespace gatesh::model {

// `may_clear`: the person lets it, and it was shown the whole command.
void apply_advice(Assessment& verdict, const Advice& advice, const Briefing& shown, const AutoMode& lists,
                  bool may_clear);

}  // namespace gatesh::model
