// What commands have done in one workspace, as its undo entries tell it.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "runner/settings/places.h"
#include "sandbox/undo/store.h"

namespace gatesh::undo {

struct PastEntry : Entry {
  Store store;
  int64_t started = 0;
  bool is_undone = false;             // and not redone
  bool is_partly_undone = false;      // only by an undo that left something, of this command or another
  bool has_some_left = false;         // of this one. A second try still has to cover the others
  bool is_of_other_worktree = false;  // one that has been removed

  [[nodiscard]] std::string contents_path(const Step& step) const {
    return store.contents_path(heading.id, step.about, step.area);
  }
  // Of the last step that destroys something; failing that, of the last.
  [[nodiscard]] int64_t time() const;
};

// Some entries, oldest first, from a moment on.
struct Span {
  std::vector<const PastEntry*> entries;
  int64_t since = 0;
  std::string conversation;  // if it is only that one's
  Strings paths;             // if any: only the steps that concern these, wherever commands moved them
};

struct History {
  struct Unreadable {
    std::string folder;
    int64_t time = 0;
  };
  std::vector<PastEntry> entries;  // oldest first
  std::vector<Store> stores;
  std::vector<Unreadable> unreadable;  // damaged, or from a later release

  // Also from the stores that the workspace had under earlier names, and those of its repository's removed
  // worktrees. May leave out entries that ended before `since`.
  [[nodiscard]] static History read(const Places& places, const StoreLimits& limits, int64_t since = 0);

  // By its id, or the start of it.
  Result<const PastEntry*> named(const std::string& id) const;
  // All that happened from then on; or what one conversation did, and is not undone yet.
  [[nodiscard]] Span since(int64_t time, const std::optional<std::string>& conversation = {}) const;
};

}  // namespace gatesh::undo
