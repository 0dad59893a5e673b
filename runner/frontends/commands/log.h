// What `gatesh log` and `gatesh report` share.
#pragma once

#include "runner/frontends/commands/subcommand.h"
#include "runner/records/audit/reader.h"

namespace gatesh {

inline constexpr Option kSinceOption{"since", "AGE",
                                     "by age, as 2h, or from a UTC time, as 2026-03-01T09:30"};

// From whichever of `gatesh log`'s options were given.
Result<AuditFilter> log_filter(const Arguments& arguments, const Places& places);

}  // namespace gatesh
