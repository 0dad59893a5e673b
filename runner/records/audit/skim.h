// Looks into a line of the audit log without parsing it, which is what makes a long log quick to sum up.
// A quote within a JSON string is escaped, so text such as `"time":` can only be a key.
#pragma once

#include <optional>
#include <string_view>

#include "runner/records/audit/record.h"

namespace gatesh {

// The rest of the line, after the first `part`.
[[nodiscard]] std::optional<std::string_view> text_after(std::string_view line, std::string_view part);

// For a command that was allowed, exited, and has nothing else to its name: sets the record's id, time,
// workspace, conversation, verdict and exit status. False for any other line.
[[nodiscard]] bool skim_audit_line(std::string_view line, AuditRecord& record);

}  // namespace gatesh
