// Findings in one line, for tests to compare.
#pragma once

#include "classifier/inside/inside.h"

namespace gatesh::inside {

inline std::string summary_of(const Operation& finding) {
  constexpr const char* acts[] = {"read",    "write",    "remove",       "shell",    "spawn",
                                  "request", "evaluate", "remote-shell", "database", "include",
                                  "service", "signal",   "reveal"};
  constexpr const char* accesses[] = {"", "", "", "", "create", "append", "edit", "replace", "attributes"};
  constexpr const char* origins[] = {"file",     "variable", "environment", "secret", "repository",
                                     "download", "decoded",  "processes",   "program"};
  Strings pieces{acts[static_cast<int>(finding.act)],
                 accesses[static_cast<int>(finding.access)],
                 finding.recursive ? "-r" : "",
                 finding.pattern ? "matching" : "",
                 finding.detail,
                 finding.target,
                 finding.words.empty() ? "" : concat('[', join(finding.words, ","), ']'),
                 finding.folder.empty() ? "" : "in " + finding.folder,
                 finding.harm == effects::Harm::none ? "" : concat('!', name_of(finding.harm))};
  for (const effects::Source& source : finding.sources)
    pieces.push_back(
        concat('<', origins[static_cast<int>(source.origin)], source.name.empty() ? "" : ":", source.name));
  std::erase(pieces, "");
  return join(pieces, " ");
}

inline std::string summary_of(const Operations& findings) {
  Strings lines;
  for (const Operation& finding : findings) lines.push_back(summary_of(finding));
  return join(lines, "; ");
}

}  // namespace gatesh::inside
