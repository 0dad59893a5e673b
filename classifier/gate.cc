#include "classifier/gate.h"

namespace gatesh {

Verdict judge(std::string_view command, const Situation& /*situation*/, const Policy& policy) {
  if (policy.mode == Mode::bypass_permissions && policy.deny.empty() && policy.ask.empty())
    return {.decision = Decision::allow, .stage = Stage::rule, .reason = "the mode is bypassPermissions"};
  return {.category = "unjudged",
          .reason = "this build cannot work out what a command does.",
          .end = command.size()};
}

}  // namespace gatesh
