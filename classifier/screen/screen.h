// Stage 1: picks out the effects that deserve a review. It reads no files and leans to flagging.
#pragma once

#include <vector>

#include "base/gate/situation.h"
#include "classifier/effects/effect.h"

namespace gatesh::screen {

// The Effect::detail of what is only the learned model's guess.
inline constexpr std::string_view kLearnedGuess = "learned guess";

// Adds an effect for each use of an unknown program or verb that the learned model is sure is harmful, or
// that runs in production.
void add_learned_guesses(effects::Analysis& analysis);

[[nodiscard]] bool is_flagged(const effects::Effect& effect, const Walls& walls);

}  // namespace gatesh::screen
