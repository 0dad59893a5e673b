// The audit log's earlier parts. A log that has grown large becomes audit.000001.jsonl, and so on, and is
// later compressed. No part is ever removed.
#pragma once

#include <cstdint>
#include <string>

#include "base/fd.h"
#include "base/result.h"
#include "base/text.h"

namespace gatesh {

constexpr int64_t kAuditPartBytes = 16 << 20;

// Oldest first, and each by its uncompressed name. `log` is the present log's path.
[[nodiscard]] Strings audit_parts(const std::string& log);

// Makes the log the newest part. Needs the log's lock.
Status rotate_audit_log(const std::string& log);

// A compressed part is unpacked into memory, so that any part can be read from either end.
Result<UniqueFd> open_audit_part(const std::string& part);

// All but the newest, which is still read often. Only one process at a time may do this.
Status compress_audit_parts(const std::string& log);

}  // namespace gatesh
