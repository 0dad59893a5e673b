// The index of one undo entry: what a command did to the person's files, step by step. It is a text file
// that only grows, so a crash can cost no more than a last line whose call never ran. Undoing walks it
// backwards.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sandbox/undo/contents.h"
#include "sandbox/undo/dir_entry.h"
#include "sandbox/undo/scope.h"

namespace gatesh::undo {

// Version 1 has no results, modes or refs, nothing on what is in a new folder, and shorter lines.
constexpr int kJournalVersion = 2;

// A write follows the call that opened its file, which is the last that the journal hears of.
constexpr int64_t kTimeToWrite = 50 * kMillisecond;

struct Heading {
  std::string id;
  std::string command;  // secrets masked
  std::string undoes;   // the ids of the entries that this one took back whole, with spaces between
  bool is_undo = false;
  std::string conversation;
  std::string message;  // the start of the person's last before the command
  // Where the workspace was, and its identity_of(), by which the entry follows it to another name.
  std::string workspace;
  std::string workspace_identity;

  bool operator==(const Heading&) const = default;
};

struct Step {
  // The letter that starts its line.
  enum class Kind : char {
    removed = 'D',    // a regular file's contents are in the store, under the step's number
    rewritten = 'W',  // likewise; `detail` is kInPlace unless another file took its place
    appended = 'P',   // it keeps its own contents; `checksum` is of their end
    not_kept = 'N',   // `detail` says why
    moved = 'M',      // to `detail`
    swapped = 'X',    // with `detail`
    made = 'A',
    mode = 'O',    // to `new_mode`
    folder = 'F',  // its mode and times, before the first change in it
    // What the command left at the path, by which a later change is known to be somebody else's. `detail` is
    // kWritten if the command wrote that version. Of git's index, the contents are in the store.
    result = 'R',
    // Of the git folder at the path. `detail` names a ref snapshot.
    refs_before = 'G',
    refs_after = 'Q',
    // These are lines only: reading folds them into the rest.
    cancelled = 'C',  // step `about` changed nothing
    harmless = 'H',   // step `about` changed times alone, or moved what the command had made
    lost = 'L',       // step `about` has the only copy of work of the person's that is gone
    ended = 'E',      // with a `detail`, it is an undo that did not get to the end
  };
  static constexpr std::string_view kInPlace = "in place";
  static constexpr std::string_view kWritten = "written";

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
  Area area = Area::working;
  Checksum checksum = 0;
  uint32_t new_mode = 0;
  bool is_harmless = false;
  bool is_lost = false;

  [[nodiscard]] static Step of(Kind kind, const DirEntry& file, Area area);
  [[nodiscard]] bool keeps() const { return kind == Kind::removed || kind == Kind::rewritten; }
  [[nodiscard]] bool moves() const { return kind == Kind::moved || kind == Kind::swapped; }
  [[nodiscard]] bool has_contents() const { return S_ISREG(mode) && stamp.size > 0; }
  // Whether it counts as a file destroyed. Not so for git's bookkeeping, nor for output that is made anew.
  [[nodiscard]] bool destroys() const;

  bool operator==(const Step&) const = default;
};

struct Entry {
  // How an undo ended that did not get to the end: the `detail` of its last line.
  static constexpr std::string_view kWorthAnotherTry = "partial";
  static constexpr std::string_view kLeftSome = "left";

  int version = kJournalVersion;
  Heading heading;
  std::vector<Step> steps;
  int64_t ended = 0;  // zero while the command runs, and if its supervisor was killed
  std::string ending;
  // No change after this is the command's: its end, or failing that the last sign of life.
  int64_t horizon = 0;
  bool has_lost_steps = false;  // to damage, as far as can be told
};

[[nodiscard]] std::string heading_line(const Heading& heading);
[[nodiscard]] std::string step_line(const Step& step);

// Stops at the first line that is torn or malformed. The error is ENOTSUP for a later version's journal.
Result<Entry> parse_journal(std::string_view text);

}  // namespace gatesh::undo
