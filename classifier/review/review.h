// Stage 2: gathers evidence on what the screen flagged, and decides in this order: hard denials, soft
// denials, exceptions, what the person asked for. A boundary that they set stops even what is cleared.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/gate/policy.h"
#include "base/gate/verdict.h"
#include "classifier/review/inquiry.h"

namespace gatesh::review {

// Soft if the person's words or an exception could have cleared it.
enum class Firmness { soft, firm };

struct ReviewOutcome {
  std::optional<Objection> block;
  bool was_asked_for = false;            // the person's words cleared something
  Strings spent_requests;                // see Deeds
  Strings notes;                         // what was found and then cleared, and by what
  std::vector<const Effect*> contested;  // the effects that some rule objected to, cleared or not
  Strings objections;                    // the reason of each block, the first few
  Firmness firmness = Firmness::soft;    // of the firmest

  // The first block stands, unless a later one denies.
  void object(Objection objection, Firmness how_firm);
};

// Whether an allow rule settles the effect, so that no soft rule is asked about it.
using IsWaived = std::function<bool(const Effect&)>;

[[nodiscard]] ReviewOutcome review(const std::vector<const Effect*>& flagged, Inquiry& inquiry,
                                   const IsWaived& is_waived, const AutoMode& lists);

// Adds the current branch, and whether a written file is new.
[[nodiscard]] intent::Facts with_usual_facts(intent::Facts facts, const Effect& effect, Inquiry& inquiry);

// The command as a reason names it: "`rm -rf data`, run by `npm run reset`,". Secrets are masked.
[[nodiscard]] std::string subject_of(int invocation, effects::Span span, const Inquiry& inquiry);
// The same, with the redirection that has the effect, or the pipe that brings the code which it runs.
[[nodiscard]] std::string subject_of(const Effect& effect, const Inquiry& inquiry);

}  // namespace gatesh::review
