// Adds an entry to the store. Contents go in before their step, and the step before its call is let through.
#pragma once

#include <string>

#include "sandbox/undo/store.h"

namespace gatesh::undo {

// From this size on, a file that lives on is kept as a delta, and one that is appended to as its length.
constexpr uint64_t kLargeFile = 1 << 20;

// Makes nothing until a step has to be on the disk.
class EntryWriter {
 public:
  enum class Means {
    link_if_safe,  // the name is about to go
    copy,          // the contents are about to
  };

  // `git_folder` is the workspace's, if it has one.
  EntryWriter(Store store, Heading heading, std::string git_folder = {});

  // These two give the step its number. When they succeed, it and all before it are on the disk.
  Status write(Step& step);
  Status keep(const DirEntry& file, Step& step, Means means);

  // For a step that destroys nothing: it is written with the next that does, if not before.
  void note(const Step& step);
  Status flush();
  // The step's call changed nothing after all.
  void cancel(const Step& step);
  // Should the writer be killed, changes until then still count as the command's.
  void extend_horizon(int64_t time);

  [[nodiscard]] std::string contents_path(const Step& step) const;
  // Whether the step's contents are still the very file that is in the workspace.
  [[nodiscard]] bool shares_file(const Step& step, const DirEntry& file) const;
  // Gives such a step a copy of its own.
  Status detach(const Step& step);

  // Ends the entry, or takes it away if it is not `worth_keeping`. Returns the bytes that it holds.
  uint64_t close(bool worth_keeping);

  [[nodiscard]] bool is_open() const { return static_cast<bool>(journal_); }
  [[nodiscard]] const Heading& heading() const { return heading_; }

 private:
  Status open();
  void drop_contents(const Step& step) const;
  Status keep_rebuildable(const DirEntry& file, Step& step, Means means);
  Status keep_contents(const DirEntry& file, Step& step, Means means);
  Status keep_large(int file, const struct stat& info, Step& step);
  Status copy_in(int file, const std::string& path, Step& step) const;
  Status expect_room_for(uint64_t cost) const;

  Store store_;
  Heading heading_;
  std::string git_folder_;
  UniqueFd folder_;
  UniqueFd journal_;
  std::string unwritten_;
  uint64_t written_ = 0;
  int64_t horizon_ = 0;  // as last set, unless a write has moved it since
  uint64_t flushes_ = 0;
  uint64_t steps_ = 0;
  uint64_t cost_ = 0;
  // Of what looks rebuildable.
  uint64_t rebuildable_cost_ = 0;
  uint64_t rebuildable_copied_ = 0;
  uint64_t next_room_check_ = 0;
  bool has_given_way_ = false;
};

}  // namespace gatesh::undo
