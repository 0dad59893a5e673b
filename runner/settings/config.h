// The configuration in force: the managed, user, project and local layers, from gatesh's own files and
// Claude Code's. Loading changes nothing that a later load would see.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/environment.h"
#include "base/gate/model_settings.h"
#include "base/gate/policy.h"
#include "base/path_pattern.h"
#include "base/result.h"
#include "runner/settings/places.h"
#include "runner/settings/sections.h"
#include "sandbox/limits.h"
#include "sandbox/undo/limits.h"

namespace gatesh {

inline constexpr std::string_view kUsualSyslogSocket = "/dev/log";

// An entry that was read but is not in force.
struct SetAside {
  enum class Why {
    untrusted,  // it would loosen, and `gatesh trust` has not accepted it as it is now
    locked,     // the managed configuration rules it out
    never,      // a repository cannot set it at all
    malformed,  // a rule in Claude Code's file that the client skips, or cannot match
  };

  std::string key;  // "permissions.allow"
  std::string value;
  Origin origin;
  Why why = Why::untrusted;
  std::vector<TrustedScript> files;  // what accepting it now would vouch for
  Error fault;                       // of a malformed rule

  void serialize(auto& archive) { archive(key, value, origin, why, files, fault.cause, fault.remedy); }
};

struct Config {
  Policy policy;
  std::string profile = "dev";  // a built-in name, or a file's absolute path
  FilesystemSettings filesystem;
  Strings added_folders;     // `permissions.additionalDirectories`
  std::string folders_lock;  // the managed file that rules out adding any others
  NetworkSettings network;   // with the hosts of `WebFetch(domain:…)` rules
  EnvironmentSettings environment;
  Limits limits;
  Limits ceilings;  // from a repository's files: they lower the limits, and never raise them
  undo::StoreLimits undo;
  std::optional<ModelSettings> model;
  std::string notify;  // shell text that is told of each new question
  // For Walls, from `Read` and `Edit` denials. What `filesystem.read` lists is left out of `unreadable`.
  std::vector<PathPattern> unreadable;
  std::vector<PathPattern> unwritable;
  std::vector<SetAside> set_aside;
  Strings files;             // those that were read
  Strings syslog;            // sockets that get a copy of the audit log
  bool is_job = false;       // the profile is one for CI jobs
  bool is_learning = false;  // see runner/ci/learning.h

  // The profile's limits, replaced by `limits` and held under `ceilings`.
  [[nodiscard]] Limits limits_over(const Limits& of_profile) const;

  void serialize(auto& archive) {
    archive(policy, profile, filesystem, added_folders, folders_lock, network, environment, limits, ceilings,
            undo, model, notify, unreadable, unwritable, set_aside, files, syslog, is_job, is_learning);
  }
};

// From the command line; empty when not given. One that a managed lock rules out is an error.
struct Overrides {
  std::string mode;
  std::string profile;
  bool is_job = false;  // the job's variables are read, and nothing in the checkout can loosen
};

// Only tests name other folders: nothing that a caller controls may move these.
struct ManagedFolders {
  std::string gatesh = "/etc/gatesh";
  std::string claude = "/etc/claude-code";
};

// A line for each deny or ask rule of Claude Code's that the person may be counting on in vain.
[[nodiscard]] Strings describe_idle_rules(const Config& config);

Result<Config> load_config(const Places& places, const Environment& environment, const Overrides& overrides,
                           const ManagedFolders& managed = {});

}  // namespace gatesh
