// `gatesh job`: what a CI job does after its last step.
#include "runner/frontends/ci/job.h"

#include "runner/frontends/ci/learning.h"
#include "runner/frontends/commands/commands.h"

namespace gatesh {
namespace {

Result<int> conclude_job(const Arguments& arguments) {
  TRY_ASSIGN(
      const size_t action,
      choose_word("action", arguments.operands.empty() ? "" : arguments.operands[0], {"policy", "end"}));
  TRY_ASSIGN(const Places places, find_places(arguments));
  if (action == 0) {
    TRY_ASSIGN(const std::string policy, ci::learned_policy(places));
    return print(policy);
  }
  TRY(ci::end_job(places));
  return 0;
}

constexpr Option kJobOptions[] = {kWorkspaceOption, kConversationOption};

}  // namespace

constexpr Subcommand kJobCommand{
    .name = "job",
    .usage = "policy|end",
    .summary = "the policy that this CI job has needed; end it and delete its state",
    .options = kJobOptions,
    .most_operands = 1,
    .refusal_inside = "the job's state cannot be reached",
    .run = conclude_job};

}  // namespace gatesh
