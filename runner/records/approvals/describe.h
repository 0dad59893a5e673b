// Blocks in words, for the person. All of it is safe to write to a terminal.
#pragma once

#include <string>

#include "runner/records/approvals/block.h"

namespace gatesh::approvals {

// The texts line up if no label has more than eight letters.
[[nodiscard]] std::string labelled_line(std::string_view label, std::string_view text);

// Labelled lines: the whole command, where it runs, why it was stopped, and all that approving opens.
[[nodiscard]] std::string describe(const Block& block);

// With what answering "always" would keep.
[[nodiscard]] std::string describe_with_lasting(const Block& block);

// `permissions.allow: Bash(make deploy)`, and so on.
[[nodiscard]] Strings describe(const Lasting& lasting);
// What the person gives up with those. Empty if there are none.
[[nodiscard]] std::string cost_of(const Lasting& lasting);

// For a block with no lasting settings: what would end it instead, or that nothing does.
[[nodiscard]] std::string why_not_lasting(const Block& block);

// One phrase for each thing that it opens: "write /etc/hosts".
[[nodiscard]] Strings describe(const Grant& grant);

// As `network.allow` spells it.
[[nodiscard]] std::string destination_of(const HostGrant& host);

// "40s", "3m", "2h", "5d".
[[nodiscard]] std::string age_of(int64_t milliseconds);

}  // namespace gatesh::approvals
