// The files are looked at as they are now, but the command may put work somewhere safe before it
// destroys it: `git stash && git reset --hard`, `cp .env .env.bak && cp .env.example .env`.
#pragma once

#include <string>

#include "classifier/evidence/loss.h"
#include "classifier/review/inquiry.h"

namespace gatesh::review {

// Whether the loss is no loss: an earlier part of the command stashes, commits, copies or moves the file,
// the delete does not select it, or the agent itself made it.
[[nodiscard]] bool is_spared(const evidence::Loss& loss, const Effect& effect, Inquiry& inquiry);

// Whether what the effect puts at `destination` gets there and is still there when the command ends.
[[nodiscard]] bool lasts(const std::string& destination, const Effect& effect, const Inquiry& inquiry);

// Whether git, run in `folder`, would match the clean path with these pathspecs. No pathspecs match all.
[[nodiscard]] bool matches_pathspecs(const std::string& path, const Strings& pathspecs,
                                     const std::string& folder);

}  // namespace gatesh::review
