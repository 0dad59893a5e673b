// Finds the verb of a Chinese clause, and whether it is an order.
#include "classifier/intent/grammar.h"

namespace gatesh::intent {

// A Chinese order may put its object first, so any verb counts unless something in the clause hedges it.
void read_chinese(Clause& clause) {
  const Tokens tokens = clause.tokens;
  const auto describes_noun = [&](size_t at) {
    return at + 1 < tokens.size() && tokens[at + 1].is(WordRole::attributive);
  };
  std::optional<size_t> verb;
  bool hedged = false;
  bool fronted = false;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const Lexeme& token = tokens[at];
    if (describes_noun(at)) continue;
    fronted = fronted || (!verb && token.is(WordRole::fronting));
    hedged = hedged || token.is(WordRole::hedge) ||
             (!fronted && token.is(WordRole::copula) && (!verb || at <= *verb + 2) &&
              (!verb || token.text != "已经")) ||
             (!verb && !fronted && token.is(WordRole::speaker, WordRole::reported));
    const bool is_object = verb && sort_of(token) != Term::Sort::plain && token.text != "提交";
    if (is_verb(token) && !is_object && (!verb || (fronted && is_chinese(token)))) verb = at;
  }
  const std::string_view before_verb = verb.value_or(0) > 0 ? std::string_view{tokens[*verb - 1].text} : "";
  const bool negated =
      find_role(tokens, WordRole::negation) < verb.value_or(tokens.size()) || before_verb == "不";
  hedged = hedged || before_verb.ends_with("没");
  if (verb) {
    take_verb(clause, tokens.first(*verb), tokens[*verb], tokens.subspan(*verb + 1));
    // Verbs in a row: 提交并推送, 给 X 加权限.
    if (!clause.verb.is(WordRole::keeping) && (clause.actions & set_of(effects::Action::read)) == 0)
      for (size_t at = *verb + 1; at < tokens.size(); ++at)
        if (tokens[at - 1].is(WordRole::joiner)) clause.actions |= tokens[at].meaning.actions;
    std::erase_if(clause.terms, [](const Term& term) {
      return term.sort == Term::Sort::plain && (term.text[0] & 0x80) != 0 && meaning_of(term.text).known();
    });
    for (Term& term : clause.terms) term.phrase = 0;
  } else {
    add_terms(tokens, clause.terms);
  }
  if (hedged && !(negated && clause.has_any(WordRole::meanwhile)))
    clause.form = verb ? Clause::Form::musing : Clause::Form::remark;
  else
    clause.form = negated ? Clause::Form::negated : verb ? Clause::Form::order : Clause::Form::remark;
}

}  // namespace gatesh::intent
