// A few programs would run into a wall at their ordinary work. They are started with variables that lead them
// round it, and the command is told.
#pragma once

#include <optional>
#include <string>

#include "base/gate/situation.h"
#include "runner/settings/context.h"

namespace gatesh {

struct Detour {
  Environment variables;
  std::string note;
};

// `situation` is that of the process which starts these words.
[[nodiscard]] std::optional<Detour> detour_for(const Strings& words, const Situation& situation,
                                               const Context& context);

// Lets a command find what has been installed privately, or what its text may install.
void offer_private_installs(std::string_view text, const Walls& walls, Environment& environment);

// For a program that is to hold a secret, which must load no code that a command has installed.
void leave_out_private_installs(const Person& person, Environment& environment);

}  // namespace gatesh
