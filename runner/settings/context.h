// All that is known about a command before its text is looked at. runner/frontends/shell/load_context.h puts
// it together. The judge gets only `situation` and the policy, and the sandbox only the walls and `sandbox`.
#pragma once

#include <string>

#include "base/credentials.h"
#include "base/gate/situation.h"
#include "runner/settings/config.h"
#include "runner/settings/places.h"
#include "runner/settings/sandbox_settings.h"
#include "runner/settings/secrets.h"

namespace gatesh {

// How gatesh was called, as far as that takes more than the context to repeat.
struct ShellCall {
  Strings options;  // bash's, and gatesh's for the mode and what the person said
  bool is_script_file = false;
  bool is_live = false;

  void serialize(auto& archive) { archive(options, is_script_file, is_live); }
};

struct Context {
  Places places;
  Config config;  // with the profile's lists and limits folded in
  Situation situation;
  SandboxSettings sandbox;
  Secrets secrets;
  std::string conversation;
  ShellCall call;
  bool is_attended = true;  // false if the client says that nobody is there to ask
  bool has_offers = false;  // a client's dialog is asking the person about a command
  // The caller's variables, where the situation's have been pointed at the sandbox's own folders.
  std::optional<Environment> before_redirection;

  [[nodiscard]] Person person() const {
    return {situation.walls, before_redirection ? *before_redirection : situation.environment,
            secrets.withheld};
  }

  void serialize(auto& archive) {
    archive(places, config, situation, sandbox, secrets, conversation, call, is_attended);
  }
};

}  // namespace gatesh
