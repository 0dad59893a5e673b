// git's index, read as a file (see gitformat-index). It answers "is this tracked?" and "is it untouched?"
// without starting git, and so without the filters that `git status` would run. Entries are decoded only
// when they are asked for.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <map>
#include <memory>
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
  static Result<GitIndex> open(const std::string& path, size_t id_size);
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
  // A place from which the entries can be read on.
  struct Bookmark {
    size_t offset;
    uint32_t entries_left;
    std::string previous_path;
  };

  Status survey();
  // Those whose paths are in [first, end). An empty `end` is no limit.
  [[nodiscard]] std::span<const IndexEntry> between(const std::string& first, const std::string& end) const;

  std::shared_ptr<const void> mapping_;
  std::string_view bytes_;
  uint32_t version_ = 0;
  size_t id_size_ = 0;
  std::vector<Bookmark> bookmarks_;
  std::vector<IndexEntry> listed_;  // if there is no mapping
  mutable std::map<std::pair<std::string, std::string>, std::vector<IndexEntry>> decoded_;
  std::string tree_id_;
  timespec written_{};
};

}  // namespace gatesh::evidence
