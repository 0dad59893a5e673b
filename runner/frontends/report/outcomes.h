// What came of the commands in a report: from their records, and then from each workspace as it is now.
#pragma once

#include <map>
#include <string>
#include <unordered_set>
#include <vector>

#include "runner/frontends/report/report.h"
#include "runner/frontends/report/stalls.h"
#include "runner/records/audit/reader.h"
#include "runner/settings/places.h"

namespace gatesh::report {

// What the log says of one workspace.
struct Logged {
  std::vector<AuditRecord> outward;            // the commands that set out to send something
  std::unordered_set<std::string> destroyers;  // the ids of those that deleted, overwrote or moved files
  std::set<std::string> approved;              // ids
};

class Outcomes {
 public:
  // `filter` is the one that the records come through.
  explicit Outcomes(AuditFilter filter) : filter_{std::move(filter)} {}

  void add(const AuditRecord& record);

  // For a report that has its period.
  [[nodiscard]] std::vector<Outcome> finish(const Places& places, const Report& report, size_t most_rows) &&;

 private:
  AuditFilter filter_;
  Stalls stalls_;
  std::map<std::string, Logged> by_workspace_;
};

}  // namespace gatesh::report
