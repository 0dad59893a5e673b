// One workspace's undo entries. Only one process ever writes an entry, and holds its lock meanwhile, so any
// number can share the store.
//
//   entries/ID/journal, entries/ID/N     an entry, and the old contents of step N
//   entries/ID/N.base, N.delta           in place of N: a large file, as a delta from an earlier version
//   rebuildable/ID/N                     in place of N: apart, so that it can give way at once
//   large/INODE, INODE.delta             further names for the latest base and delta of a large file
//   refs/NAME                            ref snapshots
//   of/IDENTITY                          the workspace and its repository, by identity_of()
#pragma once

#include <string>
#include <vector>

#include "sandbox/undo/journal.h"
#include "sandbox/undo/limits.h"

namespace gatesh::undo {

// Of the disk that holds the store.
enum class Room {
  nearly_none,  // all gives way but the person's only copies
  short_of,     // what looks rebuildable does
  ample,
};

struct Store {
  std::string folder;
  StoreLimits limits;

  [[nodiscard]] std::string entry_folder(std::string_view id) const;
  [[nodiscard]] std::string contents_path(std::string_view id, uint64_t step,
                                          Area area = Area::working) const;
  [[nodiscard]] std::string authorship_path(std::string_view conversation) const;

  // Those whose journals have changed since then, in no order.
  [[nodiscard]] Strings ids(int64_t since = 0) const;
  Result<Entry> read(std::string_view id) const;
  // Whether its command is still adding to it.
  [[nodiscard]] bool is_being_written(std::string_view id) const;
  // Adds to an entry whose writer has gone.
  Status append(std::string_view id, const std::vector<Step>& steps) const;
  // A step's contents, into an empty file. Fails for those that are gone or damaged.
  Status copy_out(std::string_view id, const Step& step, int file) const;

  // As it would be with `taken` more bytes in use. `held` bytes of what looks rebuildable leave ample room
  // only if they could be built again several times over.
  [[nodiscard]] Room room(uint64_t taken = 0, uint64_t held = 0) const;

  // The rest is in eviction.cc.
  // Counts bytes that were added, and says whether there is reason to sweep: enough of them, or of time.
  [[nodiscard]] bool is_due_for_sweep(uint64_t added) const;
  // Drops entries that are too old, and then contents, the least worth first, until the rest fit. The
  // person's only copies stay even so.
  void sweep(const GitTest& git_has) const;
  void drop_rebuildable() const;
  // The bytes that it takes on the disk.
  [[nodiscard]] uint64_t size() const;
};

}  // namespace gatesh::undo
