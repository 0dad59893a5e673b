// Cuts a sentence into clauses, and finds what each one would have done and to what.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "classifier/intent/sentences.h"

namespace gatesh::intent {

using Tokens = std::span<const Lexeme>;

// One of the words that say what an action is done to.
struct Term {
  enum class Sort : uint8_t {
    name,   // "preview-142", or a plain word beside a kind, as in "the orders table"
    plain,  // a word that the vocabulary does not list
    noun,
    kind,
    environment,
    level,
    act,  // the verb behind "run": "run the migrations"
  };
  Sort sort = Sort::plain;
  std::string text;  // as written, in lower case
  std::string topic;
  Strings pieces;
  size_t phrase = 0;       // counts the prepositions before it, so the direct object is phrase 0
  size_t alternative = 0;  // counts the "and"s and "or"s before it
  bool plural = false;
  bool is_container = false;  // after "from" or "in"

  void serialize(auto& archive) {
    archive(sort, text, topic, pieces, phrase, alternative, plural, is_container);
  }
};
using Terms = std::vector<Term>;

// In one statement. Matching compares terms in pairs, so this bounds its cost.
constexpr size_t kMostTerms = 128;

[[nodiscard]] inline bool is_name(const Term& term) {
  return term.sort == Term::Sort::name && !term.text.starts_with('-');
}
[[nodiscard]] inline bool is_environment(const Term& term) { return term.sort == Term::Sort::environment; }
// Unlisted Chinese cannot be compared with a command, so it narrows no request.
[[nodiscard]] inline bool is_english_word(const Term& term) {
  return term.sort == Term::Sort::plain && (term.text[0] & 0x80) == 0;
}
[[nodiscard]] inline bool is_particular(const Term& term) { return is_name(term) || is_english_word(term); }

struct Clause {
  enum class Form : uint8_t {
    remark,    // nothing to do
    fragment,  // no verb: goes with the clause before or after
    order,
    negated,  // with or without a verb
    musing,   // has a verb, but not as an order: "how do I drop it", "I'll deploy"
  };
  Form form = Form::remark;
  Tokens tokens;
  WordSense opener;  // the word that started it: "and", "if", "except"
  WordSense verb;
  std::string verb_text;  // lower case; the only trace of a verb that is not listed
  Actions actions = 0;
  Actions object_actions = 0;  // "cancel the deploy"
  Terms terms;
  std::vector<Strings> commands;  // what it says to run, as lower-case words
  bool before_colon = false;
  bool after_colon = false;

  template <typename... Each>
  [[nodiscard]] bool has_any(Each... each) const {
    return std::ranges::any_of(tokens, [=](const Lexeme& token) { return token.is(each...); });
  }
};

// The clauses point into the sentence.
[[nodiscard]] std::vector<Clause> clauses_of(const Sentence& sentence);

[[nodiscard]] bool has_topic(const Terms& terms, std::string_view topic);

}  // namespace gatesh::intent
