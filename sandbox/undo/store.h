// One workspace's undo entries. Each is a folder with a journal and the old contents of files. Only one
// process ever writes an entry, and holds its lock meanwhile, so any number can share the store.
#pragma once

#include <string>
#include <vector>

#include "sandbox/undo/journal.h"
#include "sandbox/undo/limits.h"

namespace gatesh::undo {

struct Store {
  std::string folder;
  StoreLimits limits;

  [[nodiscard]] std::string entry_folder(std::string_view id) const;
  [[nodiscard]] std::string contents_path(std::string_view id, uint64_t step) const;
  Result<UniqueFd> open_contents(std::string_view id, uint64_t step) const;
  [[nodiscard]] std::string ledger_path(std::string_view conversation) const;

  Result<Entry> read(std::string_view id) const;
  struct Unreadable {
    std::string folder;
    int64_t time = 0;
  };
  // Newest first. `unreadable` gets those that are damaged or from a later release.
  [[nodiscard]] std::vector<Entry> entries(std::vector<Unreadable>* unreadable = nullptr) const;
  // Whether its command is still adding to it.
  [[nodiscard]] bool is_being_written(std::string_view id) const;

  // The entry of an undo that has ended then no longer counts as having undone the other.
  void mark_as_partial(std::string_view id) const;

  // Counts bytes that were added, and says whether there is reason to sweep: enough of them, or of time.
  [[nodiscard]] bool is_due_for_sweep(uint64_t added) const;
  // Drops entries that are too old, and then the oldest until the rest fit.
  void sweep() const;
};

// Makes nothing until a step has to be on the disk.
class EntryWriter {
 public:
  enum class Means {
    link_if_safe,   // the name is about to go
    copy,           // the contents are about to
    copy_if_cheap,  // they may or may not
  };

  EntryWriter(Store store, Heading heading) : store_{std::move(store)}, heading_{std::move(heading)} {}

  // These return the step's number. When they succeed, the step and all before it are on the disk.
  Result<uint64_t> write(const Step& step);
  Result<uint64_t> keep(const Spot& spot, Step::Kind kind, Means means);

  // For a step that destroys nothing: it is written with the next that does.
  void note(const Step& step);
  // The step's call changed nothing after all.
  void cancel(uint64_t step);
  // Whether the step's contents are still the very file that is in the workspace.
  [[nodiscard]] bool shares_file(uint64_t step, const Spot& spot) const;
  // Gives such a step a copy of its own.
  Status detach(uint64_t step);

  // Ends the entry, or takes it away if it is not `worth_keeping`. Returns the bytes that it holds.
  uint64_t close(bool worth_keeping);

  [[nodiscard]] const Heading& heading() const { return heading_; }

 private:
  Status open();
  Status flush();
  Status store_contents(const Spot& spot, Step& step, Means means);
  Status copy_in(int file, const std::string& name, uint64_t cost, Means means);

  Store store_;
  Heading heading_;
  UniqueFd folder_;
  UniqueFd journal_;
  std::string unwritten_;
  uint64_t written_ = 0;
  uint64_t steps_ = 0;
  uint64_t cost_ = 0;
};

}  // namespace gatesh::undo
