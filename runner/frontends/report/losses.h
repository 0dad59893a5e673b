// What each command destroyed, and whether it can still be brought back.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "runner/records/audit/record.h"

namespace gatesh::report {

struct Loss {
  enum class Fate { kept, partly_kept, undone, gone };

  Fate fate = Fate::gone;
  uint64_t count = 0;
  Strings paths;  // the first few, relative to the workspace
};

// The undo index knows of live shells and background jobs too. The audit log outlasts it.
class Losses {
 public:
  explicit Losses(std::string state_folder) : state_{std::move(state_folder)} {}

  [[nodiscard]] std::optional<Loss> of(const AuditRecord& record);

 private:
  void read_index(const std::string& workspace);

  std::string state_;
  std::set<std::string> workspaces_;
  std::map<std::string, Loss> by_id_;
};

}  // namespace gatesh::report
