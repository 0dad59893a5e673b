// All that is known about a command before its text is looked at.
#pragma once

#include <string>

#include <functional>
#include "base/gate/situation.h"
#include "base/grant.h"
#include "runner/settings/config.h"
#include "runner/settings/places.h"
#include "runner/settings/profile/profile.h"

namespace gatesh {

struct Context {
  Places places;
  // With the profile's lists and limits folded in.
  Config config;
  Situation situation;
  std::string conversation;
  Egress egress = Egress::none;
  bool is_read_only = false;
  Strings devices;
  // The real bash.
  std::string shell;
  // In neither of the situation's environments, so that no grant can pass it on.
  std::string model_key;
  // Whether a client's dialog is asking the person about a command. Not serialized.
  bool has_offers = false;
  // Called now and then during a wait for the model. False if nobody needs the answer now. Not serialized.
  std::function<bool()> while_waiting;

  // Where this workspace's sandbox for this profile keeps its files.
  [[nodiscard]] std::string sandbox_state() const;
  // What the profile leaves of a grant.
  [[nodiscard]] Grant narrowed(Grant grant) const;
  // The values that must not reach a log.
  [[nodiscard]] Strings secret_values() const;

  void serialize(auto& archive) {
    archive(places, config, situation, conversation, egress, is_read_only, devices, shell, model_key);
  }
};

// Reads the configuration, and changes nothing.
Result<Context> load_context(const Environment& callers, const WorkspaceChoice& workspace,
                             const Overrides& overrides);

// Never gatesh itself, whatever name it was called by.
Result<std::string> find_real_bash(const Environment& environment, const Walls& walls);

}  // namespace gatesh
