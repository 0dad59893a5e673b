// Gives the configured language model its say, through gatesh-model. docs/model.md gives the rules.
#pragma once

#include "base/gate/model.h"
#include "base/gate/verdict.h"
#include "runner/settings/context.h"

namespace gatesh {

// Does nothing unless the gate left the verdict `for_model`. Never waits past the model's timeout.
void consult_model(Verdict& verdict, const Context& context);

// What the model thinks of the person's prose rules, in its own words. There must be a model.
Result<std::string> ask_model_for_critique(const Context& context);

// For `gatesh doctor`: a full review, which no cache answers. There must be a model.
[[nodiscard]] model::Advice ask_model_about_harmless_command(const Context& context);

}  // namespace gatesh
