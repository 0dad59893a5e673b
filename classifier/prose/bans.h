// What one sentence of an instruction file plainly forbids, and whether a command does it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/gate/policy.h"
#include "classifier/review/inquiry.h"

namespace gatesh::prose {

struct Word {
  std::string text;  // in lower case, unless it is code or a path
  bool is_code = false;
};
using Words = std::span<const Word>;

// Nothing if the words forbid nothing, and no bans if what they forbid is not plain. `subject` is what "it"
// would mean.
[[nodiscard]] std::optional<std::vector<Ban>> read_bans(Words words, Words subject);

[[nodiscard]] bool is_path(const Word& word);

// An effect of Kind::run stands for the start of its program.
[[nodiscard]] bool breaks(const Ban& ban, const effects::Effect& effect, review::Inquiry& inquiry);

}  // namespace gatesh::prose
