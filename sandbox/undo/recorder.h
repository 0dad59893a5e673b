// Follows one command's file calls: journals each change, and keeps what it is about to destroy.
//
// It hears of a call before the kernel runs it, and never of the outcome, nor of writes to an open file. So
// it looks again a little later: to learn whether the call did anything, and to stamp what the command left,
// by which a later change is known to be somebody else's.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "base/text.h"
#include "sandbox/undo/authorship_log.h"
#include "sandbox/undo/entry_writer.h"
#include "sandbox/undo/scope.h"
#include "sandbox/watch/file_call.h"

namespace gatesh::undo {

struct Recording {
  Store store;
  Heading heading;
  Scope scope;
};

struct Outcome {
  std::vector<Step> losses;  // destroyed, moved or not kept; see Step::is_lost
  uint64_t bytes_added = 0;
};

class Recorder {
 public:
  explicit Recorder(Recording recording);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  // An error means that the call must be refused: it could destroy what cannot be kept. `thread` is the one
  // that waits in it, or 0 for this one.
  Status before(const sandbox::FileCall& call, pid_t thread = 0);
  // Records the mode and times that the folder has now, unless that has been done.
  void note_folder(const std::string& path);
  // If the path is one of those that hold a repository's refs, records their values, unless that has been
  // done.
  void before_ref_change(const std::string& path);

  // The command made this file or tree elsewhere, and it has just been put here.
  void note_arrival(const std::string& path);

  // The command is about to put this old version back, which does not make it the conversation's work.
  void expect_back(const std::string& path, const Stamp& version);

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
  enum class Writer { other, git, git_discarding };

  // What is known of whatever is at one path.
  struct Trace {
    enum class State {
      old,       // not kept yet
      appended,  // only its length is
      settled,   // made by the command, or kept already
      unkept,    // it may be lost, and could not be kept
    };
    State state = State::old;
    Area area = Area::working;
    bool is_made_folder = false;
    bool is_by_git = false;
    Writer last_writer = Writer::other;
    bool is_watched = false;     // listed in `watched_` or `newcomers_`
    bool is_open = false;        // for writing, at the last look
    Stamp before;                // the version that the command found, if any
    std::optional<size_t> loss;  // in `losses_`
    std::string other_name;      // the file that the command linked here
    Stamp at_last_call;
    int64_t last_call = 0;
    // Once the last call has had its effect and the writers have gone.
    std::optional<Stamp> left;
    uint32_t left_mode = 0;
    Checksum left_checksum = 0;
    int64_t left_at = 0;
  };
  using Traces = std::map<std::string, Trace, std::less<>>;

  // A rename that was let through, and may have failed or not have run yet.
  struct Move {
    pid_t thread;
    size_t loss;
  };

  // A git folder whose refs are changing: the snapshot from before, and the last call.
  struct RefChange {
    Step before;
    std::string last_path;
    Stamp at_last_call;
    int64_t last_call = 0;
  };

  enum class Threat { appending, opening, emptying, removal, replacement };

  void detach_if_deleted(std::string_view path);
  Status before_write(const DirEntry& file, int flags);
  void before_mode_change(const DirEntry& file, mode_t mode);
  Status before_rename(const sandbox::FileCall& call);
  Status before_move(const DirEntry& from, const DirEntry& to, Step::Kind kind);
  Trace& note_making(const DirEntry& file, bool is_folder = false);
  Status protect(const DirEntry& file, Threat threat);
  Status keep(const DirEntry& file, Threat threat, Trace& trace);
  Status excuse_failure(const DirEntry& file, Area area, const Error& failure);
  void notice_others_change(const DirEntry& file);
  Trace& touch(const DirEntry& file);
  [[nodiscard]] static Writer writer_in(pid_t thread);
  [[nodiscard]] const AuthorshipLog& authorship();
  [[nodiscard]] bool is_conversations(const Stamp& version);

  // In recorder_looks.cc.
  void watch(Traces::value_type& traced);
  void settle_moves(std::optional<pid_t> returned);
  void follow_move(const Step& move);
  void settle_refs(bool is_last);
  // False if it is too early to tell.
  bool look(const std::string& path, Trace& trace, bool is_last);
  void note_result(const std::string& path, const Trace& trace);
  void judge_loss(const DirEntry& file, Step& loss);
  [[nodiscard]] std::vector<bool> is_saved_in_git(std::vector<OldVersion> versions,
                                                  const std::vector<Step*>& losses);
  void mark_lost_files();
  [[nodiscard]] std::vector<Revision> revisions();

  Recording recording_;
  EntryWriter writer_;
  Areas areas_;
  Traces traces_;
  std::unordered_set<std::string> noted_folders_;
  std::vector<Step> losses_;
  std::vector<Move> moves_;
  std::map<std::string, RefChange, std::less<>> ref_changes_;
  // Files that a job still had open when the last entry ended, as they were then.
  std::vector<Step> left_open_;
  std::map<std::string, Stamp> brought_back_;
  Strings watched_;
  // New in folders that the command made, with the time. They join `watched_` a little later.
  std::deque<std::pair<std::string, int64_t>> newcomers_;
  std::optional<AuthorshipLog> authorship_;
  bool has_history_ = false;  // beyond what the traces show
  pid_t thread_ = 0;
  // The last thread whose program was looked up.
  pid_t writer_thread_ = 0;
  int64_t writer_seen_ = 0;
  Writer writer_program_ = Writer::other;
  int parts_ = 1;
  int64_t next_look_ = 0;
  int64_t pause_ = 0;
};

}  // namespace gatesh::undo
