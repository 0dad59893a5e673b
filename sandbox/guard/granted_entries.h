// The paths that one command was granted for writing. One that exists is a mount point inside, which cannot
// be removed, renamed or replaced there, so the supervisor does that and has the view follow. One that does
// not is made in the private home, and moved out when the command ends.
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

  // Returns those that could not be moved out.
  [[nodiscard]] std::vector<Refusal> deliver() const;

 private:
  Status remove(const FileCall& call);
  Status move(const FileCall& call);
  Status replace_contents(const FileCall& call) const;
  void take_from_view(const std::string& path);

  const View& view_;
  const Walls& walls_;
  Strings mounted_;
  Strings awaited_;
  Strings moved_points_;  // mount points that no lease of the view's will take away
};

}  // namespace gatesh::sandbox
