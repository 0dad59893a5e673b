// A view that has been built, and the launcher that lives in it.
#pragma once

#include <sys/types.h>

#include <mutex>
#include <vector>

#include "base/channel.h"
#include "sandbox/tier.h"
#include "sandbox/view/plan.h"
#include "sandbox/view/private_folders.h"
#include "sandbox/view/staging.h"

namespace gatesh::sandbox {

// Which file a path names. All zero for none.
struct FileIdentity {
  uint64_t device = 0;
  uint64_t inode = 0;
  // Inode numbers are reused at once, so a file that was removed and made again differs only in this.
  int64_t birth = 0;

  bool operator==(const FileIdentity&) const = default;
};

[[nodiscard]] std::vector<FileIdentity> identify(const Strings& paths);

struct View {
  const Tier* tier = Tier::namespaces;
  Confinement confinement;
  ViewPlan plan;
  std::vector<MountPointLease> leases;
  std::vector<StagedPath> staged;
  std::vector<FileIdentity> identities;  // of plan.watched
  UniqueFd root;
  Channel launcher;

  // A mount goes with the file that it was made on, as when an editor outside saves by renaming.
  [[nodiscard]] bool is_current() const { return identify(plan.watched) == identities; }
};

}  // namespace gatesh::sandbox
