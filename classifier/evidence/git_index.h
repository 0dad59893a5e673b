// git's index, read as a file (see gitformat-index). It answers "is this tracked?" and "is it untouched?"
// without starting git, and so without the filters that `git status` would run.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace gatesh::evidence {

struct IndexEntry {
  std::string path;  // from the top of the work tree
  std::string id;    // in hexadecimal
  uint32_t mode = 0;
  bool conflicted = false;
  // What lstat said when git last found the file equal to `id`. All zero when that is not known.
  uint32_t size = 0;
  timespec changed{};
  timespec modified{};

  [[nodiscard]] bool is_file() const { return S_ISREG(mode); }
};

class GitIndex {
 public:
  GitIndex() = default;
  // The error is ENOTSUP for a layout that only git can read, such as a split index.
  static Result<GitIndex> parse(std::string_view bytes, size_t id_size, timespec written);
  // From the output of `git ls-files --stage -z`.
  [[nodiscard]] static GitIndex from_listing(std::string_view listing);

  [[nodiscard]] const IndexEntry* find(std::string_view path) const;
  // The entry at the path, or those in that folder. "." is the whole tree.
  [[nodiscard]] std::span<const IndexEntry> within(std::string_view path) const;

  // Whether the file's times prove that nobody has touched it. If not, only its contents can tell.
  [[nodiscard]] bool is_untouched(const IndexEntry& entry, const struct stat& info) const;

  // The tree that a commit would record, if git has worked it out since the last change.
  [[nodiscard]] const std::string& tree_id() const { return tree_id_; }

 private:
  [[nodiscard]] std::vector<IndexEntry>::const_iterator first_from(std::string_view path) const;

  std::vector<IndexEntry> entries_;  // sorted by path
  std::string tree_id_;
  timespec written_{};
};

}  // namespace gatesh::evidence
