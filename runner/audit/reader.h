// Reads the audit log in order, in constant memory, while others append to it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/fd.h"
#include "base/result.h"
#include "runner/audit/record.h"

namespace gatesh {

// An empty field lets everything through.
struct AuditFilter {
  std::optional<Decision> verdict;
  bool only_blocked = false;
  std::string workspace;
  std::string conversation;
  std::string category;
  std::string command_part;
  int64_t since = 0;  // milliseconds since 1970
};

struct AuditEntry {
  AuditRecord record;
  std::string line;  // as stored
};

class AuditReader {
 public:
  AuditReader(std::string path, AuditFilter filter);

  // Moves to the last `count` entries, reading backwards no further than they reach.
  Status keep_last(size_t count);

  // Nothing at the present end; a later call finds what was appended, or a log that took this one's place.
  // A missing log is an empty one.
  Result<std::optional<AuditEntry>> next();

  // Lines that next() passed over because they are torn, or from a later release.
  [[nodiscard]] size_t unreadable_lines() const { return unreadable_lines_; }

 private:
  // Whether there is a new file to read from its start.
  Result<bool> reopen_if_replaced();
  Result<std::string> read_block(uint64_t offset, size_t size) const;
  // Nothing for a line that the filter leaves out.
  [[nodiscard]] Result<std::optional<AuditRecord>> select(std::string_view line) const;

  std::string path_;
  AuditFilter filter_;
  Strings required_parts_;  // bytes that every selected line holds, to spare parsing the others
  UniqueFd file_;
  uint64_t offset_ = 0;  // of the first byte not yet in the buffer
  std::string buffer_;
  size_t consumed_ = 0;
  size_t unreadable_lines_ = 0;
};

}  // namespace gatesh
