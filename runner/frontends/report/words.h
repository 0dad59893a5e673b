// Parts of audit records in words.
#pragma once

#include <string>

#include "runner/records/audit/record.h"

namespace gatesh::report {

constexpr size_t kLongestReportedText = 600;

// "1 file", "2 pushes".
[[nodiscard]] std::string counted(uint64_t count, std::string_view noun);

// `format` is strftime's.
[[nodiscard]] std::string local_time(int64_t milliseconds, const char* format);

// "ran", "exit 2", "signal 9", "approved 7f3a", "blocked 7f3a", "denied".
[[nodiscard]] std::string outcome_of(const AuditRecord& record);

// "3 ms", "1.2 s", "14 min".
[[nodiscard]] std::string duration_words(uint64_t microseconds);

// "512 B", "3.4 MB".
[[nodiscard]] std::string size_words(uint64_t bytes);

struct Piece {
  std::string_view text;
  bool is_code = false;
};

// Splits prose at its backticks. If they do not pair up, it is one piece.
[[nodiscard]] std::vector<Piece> pieces_of(std::string_view prose);

// Cut between characters, with an ellipsis, if it is longer.
[[nodiscard]] std::string shortened(std::string_view text, size_t most_bytes);

}  // namespace gatesh::report
