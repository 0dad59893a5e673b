// Works out how each prose restriction is applied with no model. The reading is classifier/intent's.
#pragma once

#include <string_view>
#include <vector>

#include "base/gate/policy.h"
#include "classifier/intent/reading.h"

namespace gatesh::prose {

// One for each of the person's own `hard_deny` and `soft_deny` entries, readable or not.
[[nodiscard]] std::vector<Restriction> restrictions_in(const AutoMode& lists);

// Whether the matcher finds a prohibition in it, and knows each word of that.
[[nodiscard]] bool is_wholly_read(const Restriction& restriction);

// What the matcher holds against a command.
[[nodiscard]] std::vector<intent::Utterance> boundaries_of(const Restriction& restriction);

// It forbids editing, reading or running as such, and names no target.
[[nodiscard]] bool is_sweeping(const intent::Utterance& boundary);

// The words that tell what the text is about, in lower case and without repeats.
[[nodiscard]] Strings key_terms_of(std::string_view text);

}  // namespace gatesh::prose
