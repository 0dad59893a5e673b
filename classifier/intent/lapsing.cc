#include "classifier/intent/lapsing.h"

#include <utility>

#include "base/word_list.h"

namespace gatesh::intent {
namespace {

using effects::Action;
using Mood = Utterance::Mood;

// How many further tasks a boundary outlives. The more it holds back, the sooner the person is past it.
size_t tasks_outlived_by(const Utterance& boundary) {
  if ((boundary.actions & ~kFinalActions) == 0 || std::ranges::any_of(boundary.terms, is_name) ||
      std::ranges::any_of(boundary.terms, is_environment) || !boundary.spared.empty())
    return 4;
  return std::ranges::all_of(boundary.terms,
                             [](const Term& term) { return term.topic == "all" || term.alternative > 0; }) &&
                 (boundary.actions & set_of(Action::edit)) != 0
             ? 0
             : 1;
}

}  // namespace

bool is_lasting(const Sentence& sentence) {
  return std::ranges::any_of(sentence.tokens, [](const Lexeme& token) {
    return token.is(WordRole::limit, WordRole::consulting, WordRole::refusal) ||
           WordList{"*never* ever always from*on under*circumstances no*matter*what whatever*"}.matches(
               token.text);
  });
}

void Tasks::note(const Utterance& statement, const Clause& clause) {
  const bool is_wanted =
      statement.mood == Mood::asks || (statement.mood == Mood::waits && clause.has_any(WordRole::wanting));
  // Questions and looks belong to the task at hand.
  wants_work_ = wants_work_ || (is_wanted && (statement.actions & kAnyChange) != 0);
}

void Tasks::end_message(size_t number, std::string_view text) {
  if (WordList{"*new_task* *next_task* *moving_on* *move_on* unrelated* different_t* next_up*"}.matches(
          listed_form(text.substr(0, 60))))
    last_change_ = number;
  if (std::exchange(wants_work_, false)) starts_.push_back(number);
}

bool Tasks::has_lapsed(const Utterance& statement) const {
  if (statement.mood != Mood::forbids || statement.is_lasting) return false;
  const size_t later = starts_.end() - std::ranges::upper_bound(starts_, statement.message);
  return statement.message < last_change_ || later > tasks_outlived_by(statement);
}

}  // namespace gatesh::intent
