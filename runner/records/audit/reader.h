// Reads the audit log and its earlier parts in order, in constant memory, while others append to it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/fd.h"
#include "base/result.h"
#include "runner/records/audit/record.h"

namespace gatesh {

// An empty field lets everything through.
struct AuditFilter {
  std::optional<Decision> verdict;
  bool only_blocked = false;
  bool only_by_rule = false;
  std::string id;
  std::string workspace;
  std::string conversation;
  std::string category;
  std::string command_part;
  int64_t since = 0;  // milliseconds since 1970
};

struct AuditEntry {
  AuditRecord record;
  std::string line;  // as stored
  bool is_skimmed = false;
};

class AuditReader {
 public:
  AuditReader(std::string path, AuditFilter filter);

  // Moves to the last `count` entries, reading backwards no further than they reach.
  Status keep_last(size_t count);
  // Earlier entries may come with only the fields that skim_audit_line() gives.
  Status skim_all_but_last(size_t count);

  // Nothing at the present end; a later call finds what was appended, or a log that took this one's place.
  // A missing log is an empty one.
  Result<std::optional<AuditEntry>> next();

  // Of what next() has passed over: lines that are torn or from a later release, and damaged parts.
  [[nodiscard]] Strings warnings() const;

 private:
  struct Position {
    size_t part = 0;  // the present log comes after the last of `parts_`
    uint64_t offset = 0;
    auto operator<=>(const Position&) const = default;
  };

  Status find_parts();
  // Of the `count`th entry from the end, or some way before the first that is recent enough.
  Result<Position> walk_back(size_t count);
  // -1 if there is nothing to read.
  int file_of(size_t part);
  void move_to(Position position);
  // These two return false at the end.
  Result<bool> read_more();
  Result<bool> go_to_next_file();
  [[nodiscard]] bool is_too_old(std::string_view line) const;
  // Nothing for a line that the filter leaves out.
  [[nodiscard]] Result<std::optional<AuditEntry>> select(std::string_view line, bool may_skim) const;

  std::string path_;
  AuditFilter filter_;
  Strings required_parts_;  // bytes that every selected line holds, to spare parsing the others
  std::string since_text_;
  std::optional<Strings> parts_;
  UniqueFd log_;
  UniqueFd part_;
  size_t open_part_ = SIZE_MAX;
  std::optional<Position> position_;  // of the first byte not yet in the buffer
  Position skims_until_;
  std::string buffer_;
  size_t consumed_ = 0;
  size_t unreadable_lines_ = 0;
  Strings damaged_parts_;
};

}  // namespace gatesh
