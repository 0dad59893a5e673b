// Files at paths that a sandboxed process chose or can change. No symlink is ever followed to reach one.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <string>

#include "base/fd.h"
#include "base/result.h"

namespace gatesh::undo {

// Times are nanoseconds since 1970.
constexpr int64_t kMillisecond = 1'000'000;
constexpr int64_t kSecond = 1000 * kMillisecond;
[[nodiscard]] int64_t now();
[[nodiscard]] int64_t nanoseconds_of(const timespec& time);
[[nodiscard]] timespec timespec_of(int64_t time);

// Tells one version of a file from another, whatever its name or mode. All zero for no file.
struct Stamp {
  uint64_t inode = 0;
  uint64_t size = 0;
  int64_t modified = 0;

  [[nodiscard]] static Stamp of(const std::optional<struct stat>& info);
  explicit operator bool() const { return inode != 0; }
  auto operator<=>(const Stamp&) const = default;
};

// A name in an open folder.
struct DirEntry {
  std::string path;  // clean and absolute
  UniqueFd folder;
  std::string name;
  std::optional<struct stat> info;  // of what is there

  // Fails if the folder is not there.
  static Result<DirEntry> at(const std::string& path);

  [[nodiscard]] bool holds(mode_t type) const { return info && (info->st_mode & S_IFMT) == type; }
  [[nodiscard]] Stamp stamp() const { return Stamp::of(info); }
  // Opens the very file that `info` describes.
  Result<UniqueFd> open(int flags) const;
};

[[nodiscard]] std::optional<struct stat> look_at(const std::string& path);

enum class Writers { none, some, unknown };
// Whether any process has the file open or mapped for writing. `file` is open for reading.
[[nodiscard]] Writers writers_of(int file);
// Whether it is sure that no descriptor but this one reads or writes the file.
[[nodiscard]] bool is_only_open_here(int file);

// The same for as long as the file or folder lasts, wherever it is moved. Empty if it is not there.
[[nodiscard]] std::string identity_of(const std::string& path);

}  // namespace gatesh::undo
