// What `gatesh doctor` finds out about this machine and this person's settings.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/environment.h"
#include "base/result.h"
#include "runner/settings/context.h"

namespace gatesh::doctor {

struct Protection {
  enum class Outcome {
    holds,
    weaker,   // it does not hold, and this tier does not promise it
    broken,   // it is promised, and does not hold
    untried,  // the action failed without gatesh too, or never started
  };

  std::string_view name;
  std::string_view promise;
  Outcome outcome = Outcome::untried;
};

struct Trials {
  std::optional<std::string> refusal;  // why no command can run here, with the fix
  std::string tier;
  std::string why_this_tier;  // empty for the strongest
  std::vector<Protection> protections;
};

// Tries each action with and without gatesh, in a throwaway home folder with made-up secrets. The only
// servers and processes that it aims at are its own.
Result<Trials> try_protections(const Environment& environment);
// Only whether a command starts there, and in which tier.
Result<Trials> try_sandbox(const Environment& environment);

struct Problem {
  std::string_view area;  // "sandbox", "configuration", "model", "client"
  std::string what;
  std::string fix;
};

struct ModelTrial {
  std::string name;
  std::optional<uint64_t> milliseconds;  // until its verdict; nothing if none came
};

// Something that the project's commands would run into, and the setting that would prevent it, if any does.
struct Need {
  std::string what;
  std::string key;  // "network.allow"
  std::string value;
  std::string cost;  // what the person gives up with it
};

struct Project {
  std::vector<Need> needs;
  std::string private_home;
  Strings stranded;  // files in there that were meant for the person's own; the first few
};

[[nodiscard]] Project rehearse_project(const Context& context);

struct Settings {
  Project project;
  std::optional<ModelTrial> model;  // if one is configured
  std::vector<Problem> problems;
};

// Puts one harmless command to the configured model, and changes nothing.
[[nodiscard]] Settings examine_settings(const Environment& environment, const WorkspaceChoice& workspace);

}  // namespace gatesh::doctor
