// What `gatesh log`, `report` and `denied` share.
#pragma once

#include "runner/frontends/commands/subcommand.h"
#include "runner/records/audit/reader.h"

namespace gatesh {

inline constexpr Option kSinceOption{"since", "AGE",
                                     "from an age (2h), a time (18:00) or a UTC date (2026-03-01T09:30)"};
inline constexpr Option kAllOption{"all", "", "every workspace"};

// From whichever of `gatesh log`'s options were given.
Result<AuditFilter> log_filter(const Arguments& arguments, const Places& places);

// The same, held to the workspace here, unless --all is given or there is none.
Result<AuditFilter> workspace_filter(const Arguments& arguments, const Places& places);

// "/home/me/shop, conversation 12", or "every workspace".
[[nodiscard]] std::string scope_of(const AuditFilter& filter);

}  // namespace gatesh
