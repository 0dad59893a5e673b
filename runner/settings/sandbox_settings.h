// What the profile says of a sandbox, besides its walls.
#pragma once

#include <string>

#include "base/grant.h"
#include "runner/settings/profile/profile.h"

namespace gatesh {

struct SandboxSettings {
  std::string state;  // where this workspace's sandbox for this profile keeps its files
  std::string shell;  // the real bash
  Egress egress = Egress::none;
  bool is_read_only = false;
  bool has_engine = false;  // the person has listed a container engine's socket
  Strings devices;

  // What the profile leaves of a grant.
  [[nodiscard]] Grant narrowed(Grant grant) const;

  void serialize(auto& archive) { archive(state, shell, egress, is_read_only, has_engine, devices); }
};

}  // namespace gatesh
