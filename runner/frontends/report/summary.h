// Boils audit records down to a report. Each list is capped, and says what it left out.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "runner/frontends/report/report.h"
#include "runner/records/audit/record.h"

namespace gatesh::report {

class Summary {
 public:
  explicit Summary(size_t most_rows) : most_rows_{most_rows} {}

  void add(AuditRecord whole);

  // All but its outcomes.
  [[nodiscard]] Report finish(std::string scope) const;

 private:
  struct Counts {
    uint64_t succeeded = 0;
    uint64_t failed = 0;
    uint64_t blocked = 0;

    [[nodiscard]] uint64_t total() const { return succeeded + failed + blocked; }
    void operator+=(const Counts& more) {
      succeeded += more.succeeded;
      failed += more.failed;
      blocked += more.blocked;
    }
  };
  struct Cause {
    AuditRecord latest;
    std::string approved;  // the id on which it has run since it was last blocked
  };

  void add_moment(const AuditRecord& record);
  void add_traffic(const Traffic& traffic);
  void add_block(const AuditRecord& record);
  [[nodiscard]] std::vector<size_t> causes_by_time() const;
  [[nodiscard]] std::vector<Stretch> activity(const Report& report) const;
  [[nodiscard]] Section blocks(const Report& report) const;
  [[nodiscard]] Section hosts() const;
  [[nodiscard]] Section timeline(const Report& report) const;

  size_t most_rows_;
  int64_t first_ = INT64_MAX;
  int64_t last_ = INT64_MIN;
  Counts all_;
  // For the chart. Moments grow longer as the log does, so that their number stays small.
  std::map<int64_t, Counts> moments_;
  int64_t moment_length_ = 1;
  std::deque<AuditRecord> recent_;
  // By a hash of the workspace, category and reason.
  std::unordered_map<size_t, uint64_t> times_by_cause_;
  std::map<size_t, Cause> causes_;
  std::map<std::string, size_t> cause_of_block_;
  std::map<std::pair<Traffic::Outcome, std::string>, Traffic> traffic_;
  uint64_t approved_ = 0;
};

// So that a reader does not meet under Blocked what Waiting has just said.
void leave_out_waiting_blocks(Report& report);

}  // namespace gatesh::report
