// One state of whatever is at a path: as it is on the disk now, or as the store has it.
#pragma once

#include <string>

#include "runner/frontends/undo/history.h"

namespace gatesh::undo {

struct Version {
  uint32_t mode = 0;  // zero for nothing
  Stamp stamp;
  // The step that kept it, or failed to. None for what is on the disk.
  const PastEntry* entry = nullptr;
  const Step* step = nullptr;
  const Step* append = nullptr;  // if it is only the start of those contents

  [[nodiscard]] static Version of(const std::optional<struct stat>& info);
  [[nodiscard]] static Version before(const PastEntry& entry, const Step& step);

  explicit operator bool() const { return mode != 0; }
  [[nodiscard]] bool is_folder() const { return S_ISDIR(mode); }
  [[nodiscard]] bool is_on_disk() const { return mode != 0 && !step && !append; }
  // By type, size and time. Not by inode, so that it holds for what undo has put back.
  [[nodiscard]] bool is_like(uint32_t other_mode, const Stamp& other) const;
  // Whether the store still has it. Reads nothing, so damage goes unnoticed.
  [[nodiscard]] bool is_kept() const;

  // In these, `origin` is the path of what is on the disk.
  // Zero if it is not known.
  [[nodiscard]] Checksum checksum(const std::string& origin) const;
  // Into an empty file. Fails for contents that are gone or damaged.
  Status write_to(int file, const std::string& origin) const;
  // A symlink's are its text.
  Result<std::string> read(const std::string& origin, size_t limit) const;
};

}  // namespace gatesh::undo
