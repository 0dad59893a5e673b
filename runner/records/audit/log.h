// Appends to the audit log. Any number of threads and processes may do so at once: no line is torn.
#pragma once

#include <string>

#include "base/result.h"
#include "runner/records/audit/record.h"

namespace gatesh {

[[nodiscard]] inline std::string audit_log_path(const std::string& state_folder) {
  return state_folder + "/audit.jsonl";
}

// Follows the name, so the log may be moved away or deleted at any time.
class AuditLog {
 public:
  explicit AuditLog(const std::string& state_folder) : path_{audit_log_path(state_folder)} {}

  // Makes the folder and the file if need be, as each append does.
  Status prepare() const;

  Status append(const AuditRecord& record) const { return append(record, to_json(record)); }
  // For a caller that has the record's JSON already.
  Status append(const AuditRecord& record, std::string_view line) const;
  // After a crash, when it is not known whether the line was written.
  Status append_unless_logged(const AuditRecord& record) const;

 private:
  std::string path_;
};

}  // namespace gatesh
