// Works out what a command needs beyond the walls. It reads none of the person's settings or credentials.
#pragma once

#include <span>

#include "base/gate/claims.h"
#include "base/gate/policy.h"
#include "classifier/review/inquiry.h"

namespace gatesh::claims {

// `contested` are the effects that the review objected to, in the order of the analysis: the person has asked
// for them, or is about to be asked. Only they can open a credential, a personal file or anything for
// writing.
using Contested = std::span<const effects::Effect* const>;

[[nodiscard]] Claims claim_paths(review::Inquiry& inquiry, Contested contested);
// Hosts, registries and sign-ins.
[[nodiscard]] std::vector<Claim> claim_others(review::Inquiry& inquiry, Contested contested,
                                              const Policy& policy);

// For each call: whether it only works on local files and repositories, and would claim nothing as it starts.
[[nodiscard]] std::vector<bool> find_calls_with_no_claim(const review::Inquiry& inquiry,
                                                         const Policy& policy);

}  // namespace gatesh::claims
