// What a model's advice may do to a verdict. It adds a block by naming a rule, and clears one only on terms
// that are checked here, so that a weak or deceived model leaves the gate no worse than it is with none.
#pragma once

#include "base/gate/model.h"
#include "base/gate/policy.h"
#include "base/gate/verdict.h"
#include "classifier/model/case.h"

namespace gatesh::model {

// The category of a question that only the model could have settled, while it cannot be had.
inline constexpr std::string_view kUnavailableCategory = "classifier-unavailable";

// `may_clear`: the person lets it, and it was shown the whole command.
void apply_advice(Verdict& verdict, const Advice& advice, const Case& shown, const AutoMode& lists,
                  bool may_clear);

}  // namespace gatesh::model
