// When conversations made no headway, going by the audit log and the tallies.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/frontends/report/report.h"
#include "runner/records/approvals/tally.h"
#include "runner/records/audit/record.h"

namespace gatesh::report {

class Stalls {
 public:
  // In the log's order.
  void add(const AuditRecord& record);
  // After the records. It counts if its conversation was among them and has fallen back.
  void add(const approvals::Tally& tally);
  // Likewise. The agent was told to carry on after this block, so to end on it alone is no stall.
  void excuse(const std::string& block);

  [[nodiscard]] Outcome outcome(const Report& report) const;

 private:
  // Commands of one conversation, with none between them that succeeded.
  struct Run {
    std::string conversation;
    int64_t start = 0;
    int64_t end = 0;  // when one did, or after falling back when the last did; zero if none has
    uint64_t blocked = 0;
    uint64_t failed = 0;
    std::string command;    // the last that was blocked
    std::string block;      // its id
    std::string fall_back;  // why, if it came to that and is still so
  };
  struct Conversation {
    Run run;
    AuditRecord inner;  // the latest block within a command, which stops that only if it then fails
    int64_t last_success = 0;
  };

  [[nodiscard]] static std::string describe(const Run& run, const Report& report);
  [[nodiscard]] static std::string lead_for(const Run& run, const std::string& since);

  std::map<std::pair<std::string, std::string>, Conversation> conversations_;  // by workspace and id
  std::vector<Run> ended_;
};

}  // namespace gatesh::report
