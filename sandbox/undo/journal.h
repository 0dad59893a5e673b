// The index of one undo entry: what a command did to the person's files, step by step. It is a text file
// that only grows, so a crash can cost no more than a last line whose call never ran. Undoing walks it
// backwards.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sandbox/undo/spot.h"

namespace gatesh::undo {

constexpr int kJournalVersion = 1;

struct Heading {
  std::string id;
  std::string command;  // secrets masked
  std::string undoes;   // the entry that this one took back whole, if any

  bool operator==(const Heading&) const = default;
};

struct Step {
  // The letter that starts its line.
  enum class Kind : char {
    removed = 'D',    // a regular file's contents are in the store, under the step's number
    rewritten = 'W',  // likewise
    moved = 'M',      // to `detail`
    swapped = 'X',    // with `detail`
    made = 'A',
    folder = 'F',    // its mode and times, before the first change in it
    not_kept = 'N',  // `detail` says why
    // These three are lines only: reading folds them into the rest.
    cancelled = 'C',  // step `about` changed nothing
    harmless = 'H',   // step `about` changed times alone
    ended = 'E',      // with a `detail`, it is an undo that has to be tried again
  };
  Kind kind = Kind::made;
  std::string path;    // clean and absolute
  std::string detail;  // see above; or a symlink's text
  int64_t time = 0;
  // Of what was at the path.
  Stamp stamp;
  int64_t accessed = 0;
  uint32_t mode = 0;
  uint32_t user = 0;
  uint32_t group = 0;
  uint64_t names = 0;

  uint64_t cost = 0;   // bytes in the store
  uint64_t about = 0;  // once read, its own number
  bool is_harmless = false;

  [[nodiscard]] static Step of(Kind kind, const Spot& spot);
  [[nodiscard]] bool keeps() const { return kind == Kind::removed || kind == Kind::rewritten; }
  [[nodiscard]] bool moves() const { return kind == Kind::moved || kind == Kind::swapped; }
  // Whether a person would want to hear of it. Not so for what git does in passing, as when `git status`
  // refreshes its index.
  [[nodiscard]] bool matters() const;
  // And whether it counts as a file destroyed. Not so for how git records a commit, a switch or an upstream.
  [[nodiscard]] bool destroys() const;

  bool operator==(const Step&) const = default;
};

struct Entry {
  Heading heading;
  std::vector<Step> steps;
  int64_t ended = 0;            // zero while the command runs, and if its supervisor was killed
  bool has_lost_steps = false;  // to damage, as far as can be told

  // Of the last step that matters; failing that, of the last.
  [[nodiscard]] int64_t time() const;
  [[nodiscard]] bool matters() const;
};

[[nodiscard]] std::string heading_line(const Heading& heading);
[[nodiscard]] std::string step_line(const Step& step);

// Stops at the first line that is torn or malformed. The error is ENOTSUP for a later version's journal.
Result<Entry> parse_journal(std::string_view text);

}  // namespace gatesh::undo
