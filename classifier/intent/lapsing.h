// When a boundary about the task at hand lapses, because the person has moved on to others.
#pragma once

#include <string_view>
#include <vector>

#include "classifier/intent/reading.h"

namespace gatesh::intent {

// It says "never" or "until", so what it forbids does not lapse.
[[nodiscard]] bool is_lasting(const Sentence& sentence);

class Tasks {
 public:
  // A statement of the message that is being read.
  void note(const Utterance& statement, const Clause& clause);
  void end_message(size_t number, std::string_view text);

  [[nodiscard]] bool has_lapsed(const Utterance& statement) const;

 private:
  std::vector<size_t> starts_;  // the messages that asked for work
  size_t last_change_ = 0;      // the message that last announced a new task
  bool wants_work_ = false;
};

}  // namespace gatesh::intent
