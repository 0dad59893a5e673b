// What has to be the same for a retry to be the thing that the person approved. Each is a digest.
#pragma once

#include <string>

#include "classifier/effects/effect.h"
#include "runner/approvals/settle.h"

namespace gatesh::approvals {

// The text, its arguments and its folder.
[[nodiscard]] std::string key_of(const Question& question);

// What it would do and why it asks: the same text means something else once a variable or a file has changed.
[[nodiscard]] std::string key_of(const Verdict& verdict);

// The scripts and tasks that it runs, as they are now.
[[nodiscard]] std::string key_of_scripts(const effects::Analysis& analysis, const Walls& walls);

}  // namespace gatesh::approvals
