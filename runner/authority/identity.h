// What has to be the same for a retry to be the thing that the person approved.
#pragma once

#include <string>

#include "classifier/effects/effect.h"
#include "runner/authority/settle.h"
#include "runner/records/approvals/block.h"

namespace gatesh::approvals {

// The text, its arguments and its folder.
[[nodiscard]] std::string key_of(const JudgedText& question);

// What it would do and why it asks: the same text means something else once a variable or a file has changed.
[[nodiscard]] std::string key_of(const Verdict& verdict);

// The scripts and tasks that it runs, as they are now.
[[nodiscard]] std::vector<TrustedScript> scripts_of(const effects::Analysis& analysis, const Walls& walls);
[[nodiscard]] std::string key_of(const std::vector<TrustedScript>& scripts);

// Its effects and its grant as phrases, such as "remove /home/me/notes". None if they are too many to keep.
[[nodiscard]] Strings doings_of(const Verdict& verdict);

// Why an approval of `block` does not fit any more. Each ends "…has lapsed, since".
[[nodiscard]] std::string what_changed(const Block& block, const std::vector<TrustedScript>& scripts);
[[nodiscard]] std::string what_changed(const Block& block, const Verdict& verdict);

}  // namespace gatesh::approvals
