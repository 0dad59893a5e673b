// What a span has come to, all told: from how things were before it to how they are now. Changes nothing.
#pragma once

#include <string>
#include <vector>

#include "runner/frontends/undo/plan.h"
#include "runner/frontends/undo/refs.h"

namespace gatesh::undo {

// Of a file or a symlink. Paths are absolute.
struct FileChange {
  enum class Kind { added, modified, deleted, renamed, mode_changed };
  Kind kind = Kind::modified;
  std::string path;
  std::string old_path;  // the same, unless it was renamed
  Version before;
  Version after;
  std::string origin;  // for `before`; see Version
  // These are set by `with_lines`.
  size_t added = 0;
  size_t removed = 0;
  bool is_binary = false;  // or too large to compare
  std::string hunks;
  std::string unreadable;  // why, if a version is
};

// A folder of dependencies or build output, or one such file.
struct OutputChange {
  std::string path;
  size_t added = 0;  // files
  size_t modified = 0;
  size_t deleted = 0;
};

// Commits on a branch that the checked-out one lacks, so that no file shows them.
struct BranchWork {
  std::string branch;  // without "refs/heads/"
  size_t commits = 0;
  std::string base;  // the commit that they build on; empty if none
};

struct RepositoryChange {
  std::string git_folder;
  std::string whole;  // "made" or "destroyed", in place of the rest
  std::vector<RefChange> refs;
  Strings staged;  // paths whose entries in the index changed
  std::vector<BranchWork> elsewhere;
};

struct NetChange {
  std::vector<FileChange> files;  // by path
  std::vector<OutputChange> outputs;
  std::vector<RepositoryChange> repositories;
  std::map<std::string, std::string> left;  // in a preview: why, by path or ref

  [[nodiscard]] bool empty() const { return files.empty() && outputs.empty() && repositories.empty(); }
};

struct NetChangeOptions {
  bool with_lines = true;
  Strings paths;  // if any: only what was or is under these
  // The other way round, and only as far as undo would go.
  bool is_preview = false;
  bool is_forced = false;
};

// Points into the span's entries. `git` is the program; with none, nothing is said of the index.
[[nodiscard]] NetChange net_change(const Span& span, const PlanOptions& place, const std::string& git,
                                   const NetChangeOptions& options);

}  // namespace gatesh::undo
