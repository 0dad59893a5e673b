// A CI job's life. Each has state of its own: private folders, sandbox, approvals, undo store.
#pragma once

#include <cstdint>
#include <string>

#include "base/result.h"
#include "runner/settings/places.h"

namespace gatesh::ci {

// At a job's first step, ends the one that had this workspace before.
Status join_job(const Places& places);

// When its first step began, in milliseconds since 1970. 0 if none has run under a profile for jobs.
[[nodiscard]] int64_t job_start(const Places& places);

// Stops what it left running, and deletes its state. The audit log stays.
Status end_job(const Places& places);

}  // namespace gatesh::ci
