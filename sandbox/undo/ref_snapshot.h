// The files that hold one git folder's refs, at one moment. Nothing here looks inside them.
#pragma once

#include <string>

#include "sandbox/undo/store.h"

namespace gatesh::undo {

// Has a line for each file: its path in the git folder, the time that it was written, and its text. A longer
// file's text is kSnapshotFileMark and the name of a copy.
constexpr char kSnapshotFileMark = '<';

// Returns the snapshot's name: the same for the same files. The error is ENOENT if the folder has no HEAD.
Result<std::string> take_ref_snapshot(const Store& store, const std::string& git_folder);

// Of a snapshot, or of a copy that it names.
[[nodiscard]] std::string snapshot_path(const Store& store, std::string_view name);

}  // namespace gatesh::undo
