// One table of a repository that keeps its refs in git's reftable format.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"

namespace gatesh::undo {

struct Reftable {
  struct LogRecord {
    uint64_t update = 0;
    std::string commit;  // empty if it deletes an earlier table's record
    std::string message;
  };
  // Names and values, as in a loose ref's file. An empty value deletes an earlier table's ref.
  std::vector<std::pair<std::string, std::string>> refs;
  std::vector<LogRecord> log;
};

// Of the reflogs, only `logged_ref`'s.
Result<Reftable> read_reftable(std::string_view bytes, std::string_view logged_ref);

}  // namespace gatesh::undo
