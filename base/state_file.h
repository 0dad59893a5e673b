// What all users of the state folder share: locks that cannot hang, and errors that say what to do.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/fd.h"
#include "base/result.h"

namespace gatesh {

// An exclusive flock. Its holder may have been stopped, so the wait ends, with ETIMEDOUT.
Status take_lock(int fd, std::string_view name,
                 std::chrono::milliseconds patience = std::chrono::seconds{20});

// Held, until it is dropped, by whoever changes a file in a state folder.
class FolderLock {
 public:
  static Result<FolderLock> take(const std::string& folder);
  FolderLock(FolderLock&&) = default;
  FolderLock& operator=(FolderLock&&) = default;
  ~FolderLock();

 private:
  explicit FolderLock(UniqueFd folder) : folder_{std::move(folder)} {}
  UniqueFd folder_;
};

// For an error whose cause names a file in the state folder. A remedy that is there already stays.
[[nodiscard]] Error with_state_remedy(Error error);

template <typename T>
Result<T> with_state_remedy(Result<T> result) {
  if (!result) return with_state_remedy(result.error());
  return result;
}

// Whether an errno means that the disk has no more blocks or inodes for us.
[[nodiscard]] inline bool is_disk_full(int code) { return code == ENOSPC || code == EDQUOT; }

// Of the JSON files that hold blocks, their counts and saved choices.
constexpr int kStateFormatVersion = 1;
[[nodiscard]] Error unknown_format(const std::string& file);

}  // namespace gatesh
