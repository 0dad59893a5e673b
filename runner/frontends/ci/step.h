// One step of a CI job, under a profile that says `job: true`.
#pragma once

#include "base/result.h"
#include "runner/settings/context.h"

namespace gatesh::ci {

// Opens the files in which a step reports, and takes the step's intent. Changes nothing outside `context`.
void fit_to_runner(Context& context);

// Before the step is judged: gives the job fresh state, and takes the checkout's tokens out of reach.
Status begin_step(Context& context);

// For a step that was stopped with a question, which nobody is there to answer.
constexpr std::string_view kHowToAllow =
    "nobody is asked in a job. A step says what it needs in GATESH_INTENT, GATESH_HOSTS and GATESH_SECRETS; "
    "a run with GATESH_LEARN=1 prints the policy.";

}  // namespace gatesh::ci
