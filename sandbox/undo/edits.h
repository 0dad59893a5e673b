// Undo for a change made outside any sandbox, such as by an agent's Edit or Write tool.
#pragma once

#include "sandbox/undo/store.h"

namespace gatesh::undo {

// Before the change. `path` is clean and real; the heading's id is new, and fit to be a file's name.
Status keep_before_edit(const Store& store, const Heading& heading, const std::string& path);

// After it, perhaps in another process. Without this the change does not count as the conversation's own
// work, and undoing it takes `--force`.
Status note_after_edit(const Store& store, std::string_view id);

}  // namespace gatesh::undo
