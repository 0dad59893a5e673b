#include "runner/frontends/report/report.h"

#include "runner/frontends/report/words.h"

namespace gatesh::report {

void Section::cap(size_t most_rows, size_t count) {
  if (count <= most_rows) return;
  rows.erase(rows.begin(), rows.end() - static_cast<long>(std::min(most_rows, rows.size())));
  left_out = count - rows.size();
  note = concat(left_out, " more are left out; `--rows` shows more.", note.empty() ? "" : " ", note);
}

Cell Report::when(int64_t milliseconds) const {
  const std::string day = local_time(milliseconds, "%F");
  const bool is_one_day = day == local_time(first, "%F") && day == local_time(last, "%F");
  return {local_time(milliseconds, is_one_day ? "%T" : "%F %T"), Moment{milliseconds}};
}

}  // namespace gatesh::report
