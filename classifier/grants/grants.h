// Works out the hosts and sign-ins that a command earns. It reads the person's settings, and runs nothing.
#pragma once

#include <optional>
#include <span>

#include "base/grant.h"
#include "classifier/review/review.h"

namespace gatesh::grants {

// Whether the person can be asked for what the command cannot earn by itself.
enum class Asking { possible, impossible };

// Adds to the grant. `contested` are the effects that the person has asked for, or is about to be asked
// about. If a question is returned, the grant includes what approving it would open.
[[nodiscard]] std::optional<review::Objection> earn(review::Inquiry& inquiry,
                                                    std::span<const effects::Effect* const> contested,
                                                    Asking asking, Grant& grant);

}  // namespace gatesh::grants
