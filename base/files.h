// Whole-file reads and writes.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/fd.h"
#include "base/result.h"
#include "base/text.h"

namespace gatesh {

constexpr size_t kMebibyte = 1 << 20;

// Always close-on-exec. `folder` is where a relative path starts.
Result<UniqueFd> open_file(const std::string& path, int flags, mode_t mode = 0600, int folder = AT_FDCWD);

// Regular files only, so a FIFO left at the path cannot hang us. Larger files are an EFBIG error.
Result<std::string> read_file(const std::string& path, size_t limit = 16 * kMebibyte, int folder = AT_FDCWD);
Result<std::string> read_all(int fd, size_t limit);

Status write_all(int fd, std::string_view bytes);

// Readers see the old contents or the new, never a mixture. Makes the folders above it.
Status replace_file(const std::string& path, std::string_view bytes, mode_t mode = 0600);

// One write, so that writers do not mix their lines. Past `largest` bytes, the older half is dropped.
Status append_to_bounded_log(const std::string& path, std::string lines, size_t largest);

Status make_folders(const std::string& path, mode_t mode = 0700);

// In a place that other users can write too, such as /tmp. EEXIST if what is there is not ours alone.
Status make_private_folder(const std::string& path);

// Follows no symlink, and opens up read-only folders on the way.
Status remove_tree(const std::string& path, int folder = AT_FDCWD);

// The names in a folder, in no order.
Result<Strings> list_folder(const std::string& path, int folder = AT_FDCWD);

struct FolderEntry {
  std::string name;
  ino_t inode = 0;
  mode_t type = 0;  // S_IFDIR, S_IFLNK, …
};
// Likewise, with what listing it tells for free.
Result<std::vector<FolderEntry>> list_entries(const std::string& path, int folder = AT_FDCWD);

[[nodiscard]] std::optional<std::string> read_link(const std::string& path, int folder = AT_FDCWD);

// lstat and stat.
[[nodiscard]] std::optional<struct stat> entry_info(const std::string& path, int folder = AT_FDCWD);
[[nodiscard]] std::optional<struct stat> target_info(const std::string& path);
[[nodiscard]] bool is_folder(const std::string& path);

// One of a file's times, since 1970. Its owner can set any, so one that would overflow is clamped.
[[nodiscard]] int64_t milliseconds_of(const timespec& time);
[[nodiscard]] int64_t milliseconds_now();

// A path that reopens exactly the file behind a descriptor.
[[nodiscard]] std::string descriptor_path(int fd);

}  // namespace gatesh
