// Undo's output, for people and as JSON. Paths within the workspace are relative to it.
#pragma once

#include <string>
#include <vector>

#include "runner/frontends/undo/listed_changes.h"

namespace gatesh::undo {

enum class Format { text, json };

struct ListedEntry {
  const PastEntry* entry = nullptr;
  std::vector<ListedChange> changes;
};

// Newest first, under the person's messages. Text shows at most `most_paths` of each entry.
[[nodiscard]] std::string describe_entries(const std::vector<ListedEntry>& entries, size_t most_paths,
                                           Format format);

// What is taken back: one command, or a span.
struct Subject {
  const PastEntry* entry = nullptr;
  size_t commands = 0;
  int64_t since = 0;
  Strings beyond_undo;
  Strings paths;  // as shown, if only these are taken back. `commands` are then those that changed them
};

// What undoing would do, with a unified diff for each text file.
[[nodiscard]] std::string describe_preview(const Subject& subject, const NetChange& change,
                                           const Project& project, Format format);

// What undoing did. `own_id` names the entry that holds what was replaced, if there is one.
[[nodiscard]] std::string describe_changes(const Subject& subject, const std::vector<Change>& changes,
                                           const std::string& own_id, const Project& project, Format format);

}  // namespace gatesh::undo
