// The supervisor's dealings with the sandbox's own home and /tmp. Commands write there freely, so no
// symlink in them is ever followed.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/result.h"
#include "sandbox/view/plan.h"
#include "sandbox/view/shut_folders.h"

namespace gatesh::sandbox {

// Keeps an entry in a private folder for as long as a view mounts something on it.
using MountPointLease = std::shared_ptr<const void>;

class MountPoints {
 public:
  // Makes the entries that the plan's mounts need, and adds them to what it watches. Those made for a
  // grant go again with their last lease: an empty file left behind would pass for the real one.
  Result<std::vector<MountPointLease>> prepare(const Walls& walls, ViewPlan& plan);
  // Likewise for the tier that cannot mount. HOME leads to the private home, so that is where links to
  // `~/.pyenv` and the stand-in files must be found.
  Result<std::vector<MountPointLease>> prepare_links(const Walls& walls, const ViewPlan& plan);

  // Before each command. Costs little unless the person's folders have changed.
  void shut_corridors(const Walls& walls, const ViewPlan& plan);
  [[nodiscard]] ListingWatch& listings() { return listings_; }

 private:
  struct Temporary;
  enum class Purpose { lasting, placeholder, granted };
  Status prepare_entry(const std::string& folder, const std::string& path, bool is_folder, Purpose purpose,
                       std::vector<MountPointLease>& leases);
  Status prepare_delivery(const std::string& granted, const std::string& folder, const std::string& path,
                          std::vector<MountPointLease>& leases);

  MountPointLease lease(const std::string& folder, const std::string& path,
                        const std::vector<MountPointLease>& above);

  ListingWatch listings_;
  std::recursive_mutex mutex_;
  std::map<std::string, std::string> shut_at_;  // for each corridor, its state and its twin's
  std::map<std::string, std::weak_ptr<Temporary>> temporaries_;
};

// An empty file or folder, as a mount point is. False if nothing was removed.
bool remove_if_empty(const std::string& path);

// Writes a file in a private folder, in place of whatever is there.
Status write_private_file(const std::string& private_folder, const std::string& path, std::string_view text);

// Likewise a symlink.
Status write_private_link(const std::string& private_folder, const std::string& path,
                          const std::string& target);

}  // namespace gatesh::sandbox
