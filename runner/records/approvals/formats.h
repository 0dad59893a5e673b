// The files that approvals are kept in: JSON objects with a `version`. docs/internals/formats.md lists them.
#pragma once

#include <string>
#include <vector>

#include "base/state_file.h"
#include "runner/records/approvals/block.h"
#include "runner/records/approvals/saved_choices.h"
#include "runner/records/approvals/tally.h"

namespace gatesh::approvals {

// A missing file leaves the value as it is. So do damaged blocks, which a power cut can leave, and without
// which nothing more is allowed than the gate allows.
Status load(const std::string& file, std::vector<Block>& blocks);
Status load(const std::string& file, Tally& tally);
Status load(const std::string& file, SavedChoices& choices);
Status load(const std::string& file, std::vector<HostGrant>& hosts);

Status store(const std::string& file, const std::vector<Block>& blocks);
Status store(const std::string& file, const Tally& tally);
Status store(const std::string& file, const SavedChoices& choices);
Status store(const std::string& file, const std::vector<HostGrant>& hosts);

// As `gatesh denied --json` lists it and the notify command reads it: one line.
[[nodiscard]] std::string to_public_json(const Block& block);

}  // namespace gatesh::approvals
