// Appends to the audit log. Any number of threads and processes may do so at once: no line is torn.
#pragma once

#include <string>

#include "base/result.h"
#include "runner/audit/record.h"

namespace gatesh {

[[nodiscard]] inline std::string audit_log_path(const std::string& state_folder) {
  return state_folder + "/audit.jsonl";
}

class AuditLog {
 public:
  // Makes the folder and the file if need be.
  static Result<AuditLog> open(const std::string& state_folder);

  // Follows the name, so the log may be moved away or deleted while it is open.
  Status append(const AuditRecord& record) const;

 private:
  std::string folder_;
};

}  // namespace gatesh
