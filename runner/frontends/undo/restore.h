// Carries a plan out. Whatever is replaced or taken away is kept in an entry of its own, so that undoing
// destroys nothing and can be undone.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/frontends/undo/plan.h"
#include "sandbox/undo/recorder.h"

namespace gatesh::undo {

struct Change {
  enum class Kind {
    restored,
    moved_back,  // `detail` says from where
    taken_away,
    mode_reset,
    copied,
    left,    // `detail` says why
    failed,  // likewise
  };
  Kind kind = Kind::restored;
  std::string path;  // or a ref's name
  std::string detail;
  Area area = Area::working;
  bool is_ref = false;  // or a stash, or the index
};

class Restorer {
 public:
  // The scope's `is_guarded` must be set.
  explicit Restorer(Recording own);

  // A failure does not stop the rest.
  void restore_files(Plan& plan);
  // Replaces what is there, makes the folders above, and reports a failure only.
  bool put(const std::string& path, const Version& version, const std::string& origin);
  // Before git is run to change them.
  void keep_refs(const std::string& git_folder) { recorder_.before_ref_change(git_folder + "/HEAD"); }
  Status keep_file(const std::string& path);
  void report(Change change) { changes_.push_back(std::move(change)); }

  // Ends the entry, which says of which of the span's commands something is left.
  [[nodiscard]] std::vector<Change> finish(const Span& span);

 private:
  struct Draft;

  void rename_back(const Tree::Rename& rename, bool is_round_trip);
  Status rename_back_or_fail(const Tree::Rename& rename);
  [[nodiscard]] bool would_plant(const DirEntry& moved, const std::string& home, int64_t since) const;
  void sync(const std::string& path, const Node& node);
  Status sync_folder(const std::string& path, const Node& node);
  void sync_files(const std::string& folder, const std::map<std::string_view, const Node*>& files);
  Result<Draft> prepare(const std::string& path, const Node& node);
  Status write_draft(const Draft& draft, const Version& version, const std::string& origin);
  Status put_in_place(Draft& draft, const Node& node);
  Status clear(const std::string& path, const Node& node);
  Result<DirEntry> reach(const std::string& path);
  Status open_up(const DirEntry& folder);
  Status change_mode(const DirEntry& file, uint32_t mode);
  Status remove(const DirEntry& file);
  Status announce(const sandbox::FileCall& call);
  void fail(const std::string& path, Error error, Area area = Area::working);

  Store store_;
  Heading own_;
  PathTest is_guarded_;
  Recorder recorder_;
  std::vector<Change> changes_;
  Strings blocked_;  // where a rename has failed, so that the plan no longer holds
  std::map<Stamp, std::string> restored_files_;
  std::map<uint64_t, Stamp> rewritten_inodes_;
  size_t drafts_ = 0;
  bool is_worth_another_try_ = false;
};

}  // namespace gatesh::undo
