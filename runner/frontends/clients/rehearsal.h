// What came of driving the installed client through a block, an approval and a retry.
#pragma once

#include <string>

#include "base/text.h"

namespace gatesh::clients {

struct Rehearsal {
  enum class Outcome { passed, failed, untried };

  Outcome outcome = Outcome::untried;
  std::string why;  // it failed, or was not tried
  Strings unknown_steps;
  Strings unknown_tools;
};

constexpr std::string_view kIfRehearsalFails = "upgrade gatesh, or report it with the client's version";

[[nodiscard]] std::string_view name_of(Rehearsal::Outcome outcome);

// One sentence for the outcome, and one for each thing that gatesh does not know. Safe for a terminal.
[[nodiscard]] Strings describe(const Rehearsal& rehearsal, std::string_view client_title);

}  // namespace gatesh::clients
