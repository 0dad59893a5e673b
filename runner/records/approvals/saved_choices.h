// What the person has decided for good with `gatesh approve` and `gatesh mode`. It is kept in the state
// folder, where no repository can edit it.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/settings_file.h"
#include "runner/records/approvals/block.h"
#include "runner/settings/places.h"
#include "runner/settings/sources.h"

namespace gatesh::approvals {

// One repository's. The rules hold in all its worktrees, and each of those has a mode of its own.
struct SavedChoices {
  Strings allow;
  Strings hosts;
  Strings write;
  Strings read;
  std::map<std::string, std::string> modes;  // by workspace
};

// These two need the FolderLock of Places::project_state().
Status keep_lasting(const Places& places, const Lasting& lasting);
// With no mode, the configuration's holds again.
Status switch_mode(const Places& places, std::optional<Mode> mode);

// The package registries that the person has approved, for every workspace. `state` is Places::state.
[[nodiscard]] std::vector<HostGrant> remembered_hosts(const std::string& state);
Status remember_hosts(const std::string& state, const std::vector<HostGrant>& hosts);
[[nodiscard]] std::string remembered_hosts_file(const std::string& state);

}  // namespace gatesh::approvals
