// Follows one command's file calls, and keeps what each is about to destroy.
//
// It hears of a call before the kernel runs it, and never of the outcome, nor of writes to an open file. So
// it looks again a little later: to learn whether the call did anything, and to stamp what the command left,
// by which a later change is known to be somebody else's.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "base/text.h"
#include "sandbox/undo/ledger.h"
#include "sandbox/undo/scope.h"
#include "sandbox/undo/store.h"
#include "sandbox/watch/file_call.h"

namespace gatesh::undo {

struct Recording {
  Store store;
  Heading heading;
  // Whose own work the changes are. None for the person's.
  std::optional<std::string> conversation;
  Scope scope;
};

struct Outcome {
  std::vector<Step> losses;  // what matters of the entry: destroyed, moved and not kept
  uint64_t bytes_added = 0;
};

class Recorder {
 public:
  explicit Recorder(Recording recording);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  // An error means that the call must be refused: it would destroy what cannot be kept. `thread` is the one
  // that waits in it, or 0 for this one.
  Status before(const sandbox::FileCall& call, pid_t thread = 0);
  // Records the mode and times that the folder has now, unless that has been done.
  void note_folder(const std::string& path);

  // When look_again() is next due, in milliseconds from now; -1 for never.
  [[nodiscard]] int milliseconds_to_next_look() const;
  void look_again();

  // Ends the entry. Further calls go into a new one, ID.2 and so on, for which all files are old again.
  Outcome finish();
  // Likewise, and names the new one: for each line typed into a shell.
  Outcome start_entry(Heading heading);

  // Whether the command made the file or folder, and has moved nothing older into it.
  [[nodiscard]] bool has_made(const std::string& path);

 private:
  // What is known of whatever is at one path.
  struct Trace {
    enum class State {
      old,      // not kept yet
      settled,  // made by the command, or kept already
      unkept,   // keeping it has failed once
    };
    State state = State::old;
    bool is_made_folder = false;
    bool is_by_git = false;
    bool is_watched = false;     // listed in `watched_`
    Stamp before;                // the version that the command found, if any
    std::optional<size_t> loss;  // in `losses_`
    std::string other_name;      // the file that the command linked here
    Stamp at_last_call;
    int64_t last_call = 0;
    std::optional<Stamp> left;  // once the last call has had its effect and the writers have gone
  };
  using Traces = std::map<std::string, Trace, std::less<>>;

  // A rename that was let through, and may have failed or not have run yet.
  struct Move {
    pid_t thread;
    size_t loss;
  };

  enum class Threat { opening, emptying, removal, replacement };

  void detach_if_deleted(std::string_view path);
  Status before_write(const Spot& spot, int flags);
  Status before_rename(const sandbox::FileCall& call);
  Status before_move(const Spot& from, const Spot& to, Step::Kind kind);
  Trace& note_making(const Spot& spot, bool is_folder = false);
  Status protect(const Spot& spot, Threat threat);
  Status keep(const Spot& spot, Threat threat, Trace& trace);
  Status keep_others_edit(const Spot& spot, Threat threat);
  Status excuse_failure(const Spot& spot, Threat threat, const Error& failure);
  Trace& touch(const Spot& spot);
  void watch(Traces::value_type& traced);
  [[nodiscard]] std::string next_id();

  // In recorder_looks.cc.
  void settle_moves(std::optional<pid_t> returned);
  void follow_move(const Step& move);
  // False if it is too early to tell.
  bool look(const std::string& path, Trace& trace, bool is_last);
  void judge_loss(const Spot& spot, Step& loss);
  [[nodiscard]] std::vector<Revision> revisions() const;

  Recording recording_;
  EntryWriter writer_;
  Reach reach_;
  Traces traces_;
  std::unordered_set<std::string> noted_folders_;
  std::vector<Step> losses_;
  std::vector<Move> moves_;
  Strings watched_;
  uint64_t bytes_in_side_entries_ = 0;
  pid_t thread_ = 0;
  // The last thread whose program was looked up.
  pid_t writer_thread_ = 0;
  int64_t writer_seen_ = 0;
  bool is_writer_git_ = false;
  int parts_ = 1;
  int64_t next_look_ = 0;
  int64_t pause_ = 0;
};

}  // namespace gatesh::undo
