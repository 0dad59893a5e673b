// The learned screen: a linear model that reads one invocation's words and says how much it looks like
// harm. It is for programs and verbs that no tool table knows, takes microseconds, and reads no files.
#pragma once

#include <span>
#include <string>

#include "base/gate/vocabulary.h"

namespace gatesh::learned {

enum class Concern {
  none,
  flag,  // worth a review, but not enough by itself to stop the command
  stop,  // sure enough to ask, unless the person asked for it
};

struct Prediction {
  Concern concern = Concern::none;
  double probability = 0;
  // The rest is set only when there is a concern.
  effects::Harm harm = effects::Harm::none;  // the likeliest kind
  std::string word;                          // the word of the command that weighed most
};

// `words` are the program and its arguments, expanded, after wrappers such as `sudo` and `npx`. They may
// start with the NAME=value assignments written before the program.
[[nodiscard]] Prediction assess(std::span<const std::string> words);

}  // namespace gatesh::learned
