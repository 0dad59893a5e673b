// Stage 2: gathers evidence on what the screen flagged, and decides in this order: hard denials, soft
// denials, exceptions, what the person asked for. A boundary that they set stops even what is cleared.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "classifier/review/inquiry.h"
#include "classifier/verdict.h"

namespace gatesh::review {

struct Block {
  Decision decision = Decision::ask;
  std::string category;
  std::string reason;
  std::string safer;
  effects::Span span;
};

struct Outcome {
  std::optional<Block> block;
  Strings notes;                         // what was found and then cleared, and by what
  std::vector<const Effect*> contested;  // the effects that some rule objected to, cleared or not
};

// Whether an allow rule settles the effect, so that no soft rule is asked about it.
using IsWaived = std::function<bool(const Effect&)>;

[[nodiscard]] Outcome review(const std::vector<const Effect*>& flagged, Inquiry& inquiry,
                             const IsWaived& is_waived);

// The command as a reason names it: "`rm -rf data`, run by `npm run reset`,". Secrets are masked.
[[nodiscard]] std::string subject_of(int invocation, effects::Span span, const Inquiry& inquiry);

}  // namespace gatesh::review
