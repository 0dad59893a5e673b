// Boils audit records down to a report. Each list is capped, and says what it left out.
#pragma once

#include <deque>
#include <map>

#include "runner/audit/record.h"
#include "runner/report/losses.h"
#include "runner/report/report.h"

namespace gatesh::report {

class Summary {
 public:
  explicit Summary(size_t most_rows) : most_rows_{most_rows} {}

  void add(const AuditRecord& record, const std::optional<Loss>& loss = {});

  [[nodiscard]] Report finish(std::string scope) const;

 private:
  enum class Ending : uint8_t { succeeded, failed, blocked };
  struct Cause {
    AuditRecord latest;
    uint64_t count = 0;
    std::string approved;  // the id on which it has run since it was last blocked
  };

  void add_traffic(const Traffic& traffic);
  void add_block(const AuditRecord& record);
  [[nodiscard]] std::string when(int64_t time) const;
  [[nodiscard]] uint64_t count_of(Ending ending) const;
  [[nodiscard]] std::vector<Stretch> activity() const;
  [[nodiscard]] Section blocks() const;
  [[nodiscard]] Section files() const;
  [[nodiscard]] Section hosts() const;
  [[nodiscard]] Section timeline() const;
  void cap(Section& section) const;

  size_t most_rows_;
  int64_t first_ = INT64_MAX;
  int64_t last_ = INT64_MIN;
  std::vector<std::pair<int64_t, Ending>> endings_;
  std::deque<AuditRecord> recent_;
  std::map<std::string, Cause> causes_;
  std::map<std::string, Cause*> cause_of_block_;
  std::map<std::pair<Traffic::Outcome, std::string>, Traffic> traffic_;
  std::deque<std::pair<AuditRecord, Loss>> losses_;
  uint64_t losing_commands_ = 0;
  uint64_t lost_files_ = 0;
  uint64_t approved_ = 0;
};

}  // namespace gatesh::report
