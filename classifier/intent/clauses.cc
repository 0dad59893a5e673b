#include "classifier/intent/clauses.h"

#include <utility>

#include "classifier/intent/grammar.h"
#include "classifier/intent/handover.h"

namespace gatesh::intent {
namespace {

using effects::Action;
using Shape = Lexeme::Shape;

// Whether the "and" at `at` joins two clauses rather than two nouns.
bool joins_clauses(Tokens tokens, size_t at) {
  if (at + 1 == tokens.size()) return false;
  const Lexeme& next = tokens[at + 1];
  if (next.is(WordRole::lead, WordRole::negation, WordRole::speaker, WordRole::breaker, WordRole::hedge,
              WordRole::condition, WordRole::limit))
    return true;
  if (is_chinese(tokens[at]) || joins_kept_acts(tokens.first(at), tokens.subspan(at + 1))) return false;
  const bool has_object = at + 2 < tokens.size() &&
                          (tokens[at + 2].is(WordRole::determiner) || tokens[at + 2].shape == Shape::name);
  // "and see why"
  if (!is_verb(next))
    return (is_unlisted(next) || next.is(WordRole::answering)) &&
           (has_object || (at + 2 < tokens.size() && tokens[at + 2].is(WordRole::hedge)));
  return (!next.meaning.inflected || is_gerund(next)) && (has_object || !next.is(WordRole::noun));
}

// Whether an invitation after these words stands by itself: it does after "I think" and "now that the tests
// pass", but not after "I don't think", "Sam says" or "check that".
bool is_preamble(Tokens words) {
  constexpr size_t kLongest = 24;
  if (words.size() > kLongest) return false;
  const auto first =
      std::ranges::find_if(words, [](const Lexeme& token) { return !token.is(WordRole::lead); });
  if (first == words.end() || is_one_of(words.back().text, {"that", "where", "which", "what", "whatever"}))
    return false;
  // "in theory", "at some point"
  if (first->is(WordRole::preposition) && std::ranges::none_of(words, [](const Lexeme& token) {
        return token.shape == Shape::name || token.is(WordRole::environment, WordRole::kind) ||
               token.text == "i";
      }))
    return false;
  if (std::ranges::any_of(words, [](const Lexeme& token) {
        return token.is(WordRole::copula) && (token.text.ends_with("nt") || token.text.ends_with("'t"));
      }))
    return false;
  const bool is_order = (is_verb(*first) || is_unlisted(*first) || first->is(WordRole::noun)) &&
                        !contains(first->text, "'") && find_role(words, WordRole::copula) == words.size();
  return !is_order && find_role(words, WordRole::negation, WordRole::hedge, WordRole::reported,
                                WordRole::speaker, WordRole::later) == words.size();
}

// "Fix the bug dont push" has lost its comma; "the totals dont update" never had one.
bool starts_run_on_ban(Tokens before, Tokens rest) {
  constexpr size_t kLongest = 24;
  if (before.empty() || rest.size() < 2 || !is_one_of(rest[0].text, {"don't", "dont", "do not"}) ||
      !is_verb(rest[1]) || rest[1].meaning.inflected)
    return false;
  before = before.last(std::min(before.size(), kLongest));
  const std::string last = to_lower(before.back().text);
  if (std::ranges::all_of(before, [](const Lexeme& token) { return token.is(WordRole::lead); }) ||
      is_one_of(last, {"i", "we", "you", "they", "that", "which", "who", "these", "those", "people"}) ||
      find_role(before, WordRole::hedge, WordRole::joiner, WordRole::reported) < before.size())
    return false;
  const bool may_be_subject = last.ends_with('s') && !last.ends_with("ss") && last != "this";
  const bool is_about_work =
      (rest[1].meaning.actions & set_of(Action::push, Action::commit, Action::merge, Action::deploy)) != 0;
  const bool follows_order = is_verb(before[0]) && before.size() > 2;
  return may_be_subject ? is_about_work && follows_order : is_about_work || follows_order;
}

bool opens_clause(Tokens tokens, size_t at) {
  const Lexeme& token = tokens[at];
  return token.is(WordRole::breaker, WordRole::condition, WordRole::limit, WordRole::sequence,
                  WordRole::exception, WordRole::correction) ||
         (token.is(WordRole::joiner) &&
          (at == 0 || tokens[at - 1].shape == Shape::comma || joins_clauses(tokens, at)));
}

}  // namespace

std::vector<Clause> clauses_of(const Sentence& sentence) {
  const Tokens tokens = sentence.tokens;
  std::vector<Clause> clauses;
  Clause clause;
  size_t begin = 0;
  const auto finish = [&](size_t end) {
    clause.tokens = tokens.subspan(begin, end - begin);
    if (clause.tokens.empty()) return;
    std::ranges::any_of(clause.tokens, is_chinese) ? read_chinese(clause) : read_english(clause);
    clauses.push_back(std::exchange(clause, {.after_colon = clause.before_colon}));
  };
  for (size_t at = 0; at < tokens.size(); ++at) {
    const Lexeme& token = tokens[at];
    const bool opens = opens_clause(tokens, at);
    const bool turns =
        token.is(WordRole::contrast) ||
        starts_run_on_ban(tokens.subspan(begin, at - begin), tokens.subspan(at)) ||
        (token.is(WordRole::inviting) && at + 1 < tokens.size() &&
         is_preamble(tokens.subspan(begin, at - begin))) ||
        (is_chinese(token) && token.is(WordRole::negation) && at > begin && is_verb(tokens[at - 1])) ||
        (at > begin + 1 && token.is(WordRole::negation) && tokens[at - 1].is(WordRole::lead) &&
         !tokens[begin].is(WordRole::lead, WordRole::hedge));
    if (!opens && !turns && token.shape != Shape::comma && token.shape != Shape::colon) continue;
    clause.before_colon = token.shape == Shape::colon;
    finish(at);
    if (opens) clause.opener.roles |= token.meaning.roles;
    if (opens && (token.text == "or" || token.text == "nor")) clause.opener.topic = "or";
    begin = turns ? at : at + 1;
  }
  clause.before_colon = false;
  finish(tokens.size());
  return clauses;
}

bool has_topic(const Terms& terms, std::string_view topic) {
  return std::ranges::any_of(terms, [topic](const Term& term) { return term.topic == topic; });
}

}  // namespace gatesh::intent
