// The steps of reading one clause, which clauses.cc has cut out of its sentence.
#pragma once

#include <algorithm>
#include <optional>

#include "classifier/intent/clauses.h"

namespace gatesh::intent {

[[nodiscard]] inline bool is_chinese(const Lexeme& token) { return token.shape == Lexeme::Shape::chinese; }
[[nodiscard]] inline bool is_verb(const Lexeme& token) { return token.meaning.actions != 0; }
[[nodiscard]] inline bool is_unlisted(const Lexeme& token) {
  return token.shape == Lexeme::Shape::word && !token.meaning.known();
}
[[nodiscard]] inline bool is_gerund(const Lexeme& token) {
  return token.meaning.inflected && contains(token.text, "ing");
}

// The position of the first token with any of the roles; past the last if there is none.
[[nodiscard]] size_t find_role(Tokens tokens, auto... roles) {
  return std::ranges::find_if(tokens, [=](const Lexeme& token) { return token.is(roles...); }) -
         tokens.begin();
}

// ---- Which word is the verb, and whether it orders anything. Each fills in a clause from its tokens.

void read_english(Clause& clause);  // english.cc
void read_chinese(Clause& clause);  // chinese.cc

// ---- What the verb does, and to what (verbs.cc)

// Nothing for a word that only serves the grammar.
[[nodiscard]] std::optional<Term::Sort> sort_of(const Lexeme& token);
void add_terms(Tokens tokens, Terms& terms);
// Takes the tokens as a command that the person spelled out, which may name actions and targets too.
void add_command(Tokens tokens, Clause& clause);
// Fills in the clause from its verb and the tokens on either side.
void take_verb(Clause& clause, Tokens subject, const Lexeme& verb, Tokens object);
// The same for an order, whose first word may leave the act to a later one. `setting` stands before it.
void take_order(Clause& clause, Tokens setting, Tokens order);

}  // namespace gatesh::intent
