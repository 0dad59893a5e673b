// `gatesh job`: what a CI job does after its last step.
#include "runner/ci/job.h"

#include "runner/approvals/answer.h"
#include "runner/ci/learning.h"
#include "runner/commands/commands.h"
#include "runner/exit_status.h"

namespace gatesh {
namespace {

Result<int> conclude_job(const Strings& words) {
  TRY_ASSIGN(const Arguments arguments, parse_arguments(words, {}, 1));
  TRY(approvals::expect_outside_sandbox("the job's state cannot be reached"));
  TRY_ASSIGN(const Places places, find_places(arguments));
  if (arguments.operands == Strings{"policy"}) {
    TRY_ASSIGN(const std::string policy, ci::learned_policy(places));
    return print(policy);
  }
  if (arguments.operands != Strings{"end"})
    return Error{.cause = "`gatesh job` needs to be told what to do", .remedy = "use policy or end"};
  TRY(ci::end_job(places));
  return 0;
}

}  // namespace

int job_command(const Strings& words) { return exit_status(conclude_job(words)); }

}  // namespace gatesh
