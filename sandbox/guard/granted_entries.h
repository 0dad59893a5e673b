// The paths that one command was granted for writing. One that exists is a mount point inside, which cannot
// be removed, renamed or replaced there, so the supervisor does that and has the view follow. One that does
// not is made and mounted by the supervisor, or made in the private home and moved out when the command ends;
// or see view/staging.h.
//
// The supervisor acts only on paths that the grant names, and follows no symlink to reach them.
#pragma once

#include <optional>
#include <vector>

#include "sandbox/guard/refusal.h"
#include "sandbox/view/view.h"
#include "sandbox/watch/file_call.h"

namespace gatesh::sandbox {

class GrantedEntries {
 public:
  explicit GrantedEntries(const View& view);
  GrantedEntries(const GrantedEntries&) = delete;
  GrantedEntries& operator=(const GrantedEntries&) = delete;
  ~GrantedEntries();

  // Nothing if the call can be left to the kernel.
  [[nodiscard]] std::optional<CallResponse> change(const FileCall& call, const Tracee& tracee);

  // For a change in a shut part of the private home: whether it is to a granted path, on the way to one, or
  // to a draft beside one, such as `sed -i`, `zip` and SQLite make.
  [[nodiscard]] bool admit(const FileCall& call, const std::string& path);

  // A granted name with gaps stands only for what is new, not for the person's files that it happens to fit.
  [[nodiscard]] bool holds(const std::string& path) const;

  // Returns those that could not be moved out. What background jobs may still need stays.
  [[nodiscard]] std::vector<Refusal> deliver(bool has_jobs);
  // The new paths that the person now has.
  [[nodiscard]] Strings take_made() { return std::exchange(made_, {}); }

 private:
  [[nodiscard]] std::optional<CallResponse> make_staged(const FileCall& call, const Tracee& tracee);
  [[nodiscard]] std::optional<CallResponse> make_at_once(const FileCall& call, const Tracee& tracee);
  [[nodiscard]] bool is_unmounted_draft(const FileCall& call) const;
  Status remove(const FileCall& call);
  Status move(const FileCall& call);
  Status replace_contents(const FileCall& call) const;
  void take_from_view(const std::string& path);

  const View& view_;
  const Walls& walls_;
  Strings mounted_;
  Strings awaited_;
  Strings drafts_;
  Strings made_;
  Strings moved_points_;  // mount points that no lease of the view's will take away
};

}  // namespace gatesh::sandbox
