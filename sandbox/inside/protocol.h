// What the supervisor and gatesh's processes inside the sandbox say to each other.
//
//   init ── launcher (one for each view) ── keeper (one for each command) ── the command
//
// Only init holds capabilities. None of the three can be traced, and none takes a request from a command.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "base/result.h"
#include "sandbox/kernel/capabilities.h"
#include "sandbox/kernel/filter.h"
#include "sandbox/view/plan.h"

namespace gatesh::sandbox {

// The answer to any request, and each process's first word.
struct Reply {
  std::optional<Error> error;
  void serialize(auto& archive) { archive(error); }
};

// To init, with the launcher's end of a channel and then the ready trees. The launcher replies there, with
// the view's root.
struct OpenView {
  std::vector<Mount> mounts;
  LandlockRules landlock;
  KeptCapabilities capabilities = KeptCapabilities::none;
  void serialize(auto& archive) { archive(mounts, landlock, capabilities); }
};

// To init, which replies with a socket of the sandbox's network.
struct OpenSocket {
  int family = 0;
  int type = 0;
  int protocol = 0;
  void serialize(auto& archive) { archive(family, type, protocol); }
};

using InitRequest = std::variant<OpenView, OpenSocket>;

// To a launcher, with the keeper's end of a channel and perhaps a terminal. The keeper replies there; then so
// does the process that will become the command, with its listener, and waits for a Launch.
struct OpenSeat {
  FilterChoice filter;
  void serialize(auto& archive) { archive(filter); }
};

// From a keeper when the command's first process stops or ends, or from that process if it cannot start.
struct JobReport {
  std::optional<Error> error;
  int wait_status = 0;
  void serialize(auto& archive) { archive(error, wait_status); }
};

}  // namespace gatesh::sandbox
