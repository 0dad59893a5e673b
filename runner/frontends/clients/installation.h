// Wires a client up and takes that back.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/frontends/clients/client.h"

namespace gatesh::clients {

// Makes nothing.
Result<Installation> find_installation(const Environment& environment, bool is_managed);

// Each returns the changes in words, and changes no file unless all of them can be edited.
Result<std::string> install(const Client& client, const Installation& installation);
Result<std::string> uninstall(const Client& client, const Installation& installation);

struct Wiring {
  const Client* client = nullptr;
  bool is_managed = false;
  Strings faults;  // each with its remedy; none if the client would use gatesh in the current folder
  std::optional<Rehearsal> rehearsal;  // if there are no faults, and the client has one
};

enum class Scrutiny { settings, rehearsal };

// Every client that has been installed, for this person or for the machine.
[[nodiscard]] std::vector<Wiring> check_wiring(const Environment& environment, Scrutiny scrutiny);

// For launching a client that cannot be handed gatesh at its start: an error unless it would use it here.
Status expect_wired(const Client& client, const Installation& installation);

// Runs a command through the link and puts a dangerous one to the hook, both in a throwaway home. Returns
// what was shown to work.
Result<std::string> self_test(const Client& client, const Installation& installation);

}  // namespace gatesh::clients
