// The person's SQLite databases that a span changed in place. Whether rows were lost cannot be told.
#pragma once

#include <map>
#include <string>

#include "runner/frontends/undo/project.h"

namespace gatesh::report {

// By path, the first command that changed each. `change` is the span's.
[[nodiscard]] std::map<std::string, const undo::PastEntry*> changed_databases(const undo::Project& project,
                                                                              const undo::Span& span,
                                                                              const undo::NetChange& change);

}  // namespace gatesh::report
