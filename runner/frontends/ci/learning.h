// A learning run lets a job do what would have been asked about or not listed, and works out the policy
// under which it would have been allowed. What is denied stays denied, and the walls around files stand.
#pragma once

#include <string>
#include <string_view>

#include "runner/settings/context.h"

namespace gatesh::ci {

// Opens every public host, and passes the withheld variables that the step's text uses. Call once the step
// has been judged, so that its verdict is the one that it would have had.
Status loosen_for_learning(std::string_view text, Context& context);

// For all of the job's steps so far, as the YAML of GATESH_POLICY.
Result<std::string> learned_policy(const Places& places);

}  // namespace gatesh::ci
