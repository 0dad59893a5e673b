// Reaches the configured language model, through gatesh-model. docs/reference/blocks.md gives the rules.
#pragma once

#include <functional>

#include "base/gate/model.h"
#include "runner/settings/context.h"

namespace gatesh {

// Masks the context's secrets in the prompt, and never waits past the model's timeout. `while_waiting` is
// called now and then, and returns false if nobody needs the answer any more.
[[nodiscard]] model::Advice consult_model(model::Task task, model::Prompt prompt, const Context& context,
                                          const std::function<bool()>& while_waiting = {});

// Adds a notice of a failure, unless one has been given since the model last answered.
void tell_outage_once(const model::Advice& advice, const Context& context, Strings& notices);

}  // namespace gatesh
