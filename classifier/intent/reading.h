// Follows a conversation and keeps the requests and boundaries that stand at its end.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "classifier/intent/clauses.h"

namespace gatesh::intent {

struct Utterance {
  enum class Mood : uint8_t {
    asks,
    forbids,
    waits,  // was only talked about; a bare "go ahead" in the next message turns it into a request
  };
  Mood mood = Mood::waits;
  Actions actions = 0;
  std::string verb;
  Terms terms;
  Terms borrowed;  // from the words before, when it names no target itself: "X is stuck. Restart it."
  Terms spared;    // what a boundary leaves out: "touch nothing outside src/"
  std::vector<Strings> commands;
  bool temporary = false;      // a boundary "for now", which any request for its action lifts
  bool is_lasting = false;     // a boundary with "never" or "until", which outlives the task at hand
  bool after_tests = false;    // a request "if the tests pass"
  bool in_production = false;  // its message has said so: "Prod is down. Restart the api."
  size_t message = 0;
  size_t sentence = 0;

  void serialize(auto& archive) {
    archive(mood, actions, verb, terms, borrowed, spared, commands, temporary, after_tests, in_production,
            message, sentence);
  }
};

struct Errand {
  enum class Sort : uint8_t { review, tickets, skills };
  Sort sort = Sort::review;
  Strings numbers;  // of the pull requests or tickets; none if it is whichever the work at hand has
  size_t sentence = 0;
};

struct Reading {
  std::vector<Utterance> statements;  // oldest first
  Strings sentences;                  // as written
  std::vector<Errand> errands;
};

[[nodiscard]] Reading read_messages(std::span<const std::string> messages);

// A document has no turns and pastes nothing, so only its boundaries are kept.
[[nodiscard]] Reading read_document(std::string_view prose);

}  // namespace gatesh::intent
