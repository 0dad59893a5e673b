// What has to be the same for a retry to be the thing that the person approved.
#pragma once

#include <string>

#include "runner/authority/assess.h"
#include "runner/records/approvals/block.h"

namespace gatesh::approvals {

// Shell text, a program's words as such, or a tool call in words: "Write /etc/hosts".
[[nodiscard]] std::string text_of(const Question& question);

// The text, its arguments and its folder.
[[nodiscard]] std::string key_of(const Question& question, const Situation& situation);

[[nodiscard]] ApprovedStart start_of(const ProgramStart& start, const Verdict& verdict,
                                     const Situation& situation);

// What it would do and why it asks: the same text means something else once a variable or a file has changed.
[[nodiscard]] std::string key_of(const Finding& finding);

// The scripts and tasks that it runs, as they are now.
[[nodiscard]] std::string key_of(const std::vector<TrustedScript>& scripts);

// Its effects and its grant as phrases, such as "remove /home/me/notes". None if they are too many to keep.
[[nodiscard]] Strings doings_of(const Finding& finding);

// Why an approval of `block` does not fit any more. Each ends "…has lapsed, since".
[[nodiscard]] std::string what_changed(const Block& block, const std::vector<TrustedScript>& scripts);
[[nodiscard]] std::string what_changed(const Block& block, const Finding& finding);

}  // namespace gatesh::approvals
