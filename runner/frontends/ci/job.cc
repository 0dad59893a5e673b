#include "runner/frontends/ci/job.h"

#include <charconv>

#include "base/files.h"
#include "base/paths.h"
#include "base/state_file.h"
#include "runner/frontends/shell/connection.h"
#include "runner/records/approvals/block.h"

namespace gatesh::ci {
namespace {

std::string latest_jobs(const Places& places) { return places.state + "/jobs-1"; }

// Holds the workspace's latest job, and then when it began.
std::string latest_job_file(const Places& places) {
  return join_path(latest_jobs(places), digest(places.workspace, 16));
}

}  // namespace

Status join_job(const Places& places) {
  if (places.job.empty()) return {};
  TRY_ASSIGN(const auto lock, FolderLock::take(latest_jobs(places)));
  Places earlier = places;
  earlier.job = read_file(latest_job_file(places)).value_or("").substr(0, kJobDigits);
  if (earlier.job == places.job) return {};
  // What cannot be cleared away is of no use to this job, and must not stop it.
  if (!earlier.job.empty()) std::ignore = end_job(earlier);
  return replace_file(latest_job_file(places), concat(places.job, milliseconds_now()));
}

int64_t job_start(const Places& places) {
  if (places.job.empty()) return 0;
  const std::string latest = read_file(latest_job_file(places)).value_or("");
  int64_t start = 0;
  if (latest.starts_with(places.job))
    std::from_chars(latest.data() + kJobDigits, latest.data() + latest.size(), start);
  return start;
}

Status end_job(const Places& places) {
  if (places.job.empty())
    return Error{.cause = "this is not a CI job", .remedy = "set GATESH_JOB to a name that no other job has"};
  TRY(stop_sandboxes(places));
  TRY(remove_tree(places.workspace_state()));
  return remove_tree(places.project_state());
}

}  // namespace gatesh::ci
