// Undo entries in words, for people and as JSON. Paths within the workspace are relative to it.
#pragma once

#include <string>
#include <vector>

#include "runner/settings/context.h"
#include "sandbox/undo/restore.h"

namespace gatesh {

enum class UndoFormat { text, json };

// `undone` holds ids. Text shows at most `most_paths` of each entry.
[[nodiscard]] std::string describe_entries(const std::vector<undo::Entry>& entries, const Strings& undone,
                                           size_t most_paths, const Context& context, UndoFormat format);

// What undoing the entry would do, with a unified diff for each text file.
[[nodiscard]] std::string describe_differences(const undo::Entry& entry, const Context& context,
                                               UndoFormat format);

// What undoing it did. `own_id` names the entry that holds what was replaced.
[[nodiscard]] std::string describe_changes(const undo::Entry& entry, const std::vector<undo::Change>& changes,
                                           const std::string& own_id, const Context& context,
                                           UndoFormat format);

}  // namespace gatesh
