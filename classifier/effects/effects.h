// Works out what a command would do. It reads files and folders, but runs nothing and changes nothing.
// Safe to call from several threads at once.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/gate/situation.h"
#include "base/gate/tool_table.h"
#include "classifier/effects/effect.h"

namespace gatesh::effects {

// The person's own tables. Their rules are tried before the built-in ones for the same program.
using ExtraTables = std::span<const tools::Table>;

// Shell text.
[[nodiscard]] Analysis analyze(std::string_view command, const Situation& situation, ExtraTables extra = {});

// A program about to start. No word is expanded, and spans are empty.
[[nodiscard]] Analysis analyze_argv(const Strings& argv, const Situation& situation, ExtraTables extra = {});

// False when no arguments could make a program of this file name do more than read and print.
[[nodiscard]] bool can_do_harm(std::string_view program, ExtraTables extra = {});

}  // namespace gatesh::effects
