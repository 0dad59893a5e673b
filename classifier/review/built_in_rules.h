// The review's own rules, as one table: what `gatesh auto-mode defaults` prints is what runs.
#pragma once

#include <span>
#include <string_view>

#include "classifier/review/inquiry.h"

namespace gatesh::review {

enum class Weight {
  hard_deny,  // denied, whatever was asked
  guarded,    // a soft_deny that only an approval clears: words in a conversation are not enough
  soft_deny,  // asks, unless an exception applies or the person asked for that very thing
  exception,
};

struct BuiltInRule {
  std::string_view id;
  Weight weight;
  Harm harm;  // the category of a block; none for an exception
  Checked (*check)(const Effect& effect, Inquiry& inquiry);
  std::string_view prose;
};

// In the order in which they are tried.
[[nodiscard]] std::span<const BuiltInRule> built_in_rules();

}  // namespace gatesh::review
