// Finds the verb of an English clause, and whether it is an order.
#include "base/word_list.h"
#include "classifier/effects/programs/programs.h"
#include "classifier/intent/grammar.h"
#include "classifier/words/pieces.h"

namespace gatesh::intent {
namespace {

using effects::Action;
using Form = Clause::Form;
using Shape = Lexeme::Shape;
using Sort = Term::Sort;

bool is_past_participle(const Lexeme& token) {
  return is_verb(token) && (token.text.ends_with("ed") || is_one_of(token.text, {"gone", "set up"}));
}

// A frozen branch must not change, but a frozen program only hangs.
bool only_hangs(Tokens subject, const Lexeme& state) {
  return state.text.ends_with("frozen") && std::ranges::none_of(subject, [](const Lexeme& token) {
           return token.is(WordRole::environment) || contains(token.text, "/") ||
                  is_one_of(token.meaning.topic, {"branch", "version", "database", "package", "lockfile"}) ||
                  is_one_of(to_lower(token.text), {"main", "master", "develop", "trunk", "code"});
         });
}

// "The old volume can be deleted", "force pushing is not allowed".
bool read_about_subject(Clause& clause, Tokens tokens) {
  const size_t at = find_role(tokens, WordRole::wish, WordRole::ban, WordRole::approval, WordRole::refusal);
  if (at == tokens.size()) return false;
  const Tokens subject = tokens.first(at).subspan(at > 1 && tokens[0].text == "a" ? 1 : 0);
  const auto subject_verb = std::ranges::find_if(subject.first(std::min<size_t>(subject.size(), 2)), is_verb);
  if (only_hangs(subject, tokens[at])) {
    add_terms(subject, clause.terms);
    return true;
  }
  if (tokens[at].is(WordRole::wish, WordRole::ban)) {
    if (at + 1 == tokens.size() || !is_verb(tokens[at + 1])) return false;
    take_verb(clause, subject, tokens[at + 1], tokens.subspan(at + 2));
  } else if (at > 0 && subject_verb == subject.begin() &&
             (!subject_verb->meaning.inflected || is_gerund(*subject_verb))) {
    take_verb(clause, {}, subject[0], subject.subspan(1));
  } else if (tokens[at].is(WordRole::approval) && subject.size() == 1 && subject[0].text == "sudo") {
    take_verb(clause, subject, {Shape::word, "use", meaning_of("use")}, {});
  } else if (tokens[at].is(WordRole::refusal)) {
    clause.actions = kAnyChange;
    add_terms(subject, clause.terms);
  } else {
    return false;
  }
  clause.form = tokens[at].is(WordRole::wish, WordRole::approval) ? Form::order : Form::negated;
  return true;
}

// "I want the bucket emptied", "spike/search can go".
bool read_trailing_verb(Clause& clause, Tokens tokens, bool wanting) {
  for (size_t at = 1; at < tokens.size(); ++at) {
    const bool ends_phrase = at + 1 == tokens.size() || !sort_of(tokens[at + 1]);
    if (!tokens[at].text.ends_with(" go") && !(wanting && ends_phrase && is_past_participle(tokens[at])))
      continue;
    if (!is_verb(tokens[at])) continue;
    take_verb(clause, tokens.first(at), tokens[at], tokens.subspan(at + 1));
    return true;
  }
  return false;
}

// "Deploy is broken" and "push failed" start with a verb, but order nothing.
bool is_description(Tokens tokens) {
  // "KEY7 leaked"
  if (tokens.size() == 2 && is_unlisted(tokens[0]) && is_unlisted(tokens[1]) &&
      tokens[1].text.ends_with("ed"))
    return true;
  // "Let them know it is out"
  if (tokens[0].text == "let") return false;
  const size_t copula = find_role(tokens, WordRole::copula);
  return copula < tokens.size() && copula < find_role(tokens.subspan(1), WordRole::determiner) + 1;
}

void read_musing(Clause& clause, Tokens tokens) {
  const auto verb = std::ranges::find_if(tokens, [](const Lexeme& token) {
    return is_verb(token) && !token.meaning.inflected && !token.is(WordRole::copula) && token.text != "do";
  });
  if (verb == tokens.end() ||
      (clause.has_any(WordRole::copula) && !clause.has_any(WordRole::hedge, WordRole::lead))) {
    add_terms(tokens, clause.terms);
    const bool has_verb = verb != tokens.end() || clause.has_any(WordRole::copula, WordRole::hedge,
                                                                 WordRole::reported, WordRole::negation);
    clause.form = has_verb ? Form::remark : Form::fragment;
    return;
  }
  take_verb(clause, {tokens.begin(), verb}, *verb, {verb + 1, tokens.end()});
  clause.form = Form::musing;
}

// Negations that forbid nothing. `rest` is what follows the negation.
bool only_describes(const Clause& clause, Tokens rest) {
  const std::string& first = clause.tokens[0].text;
  const std::string& before = clause.tokens[clause.tokens.size() - rest.size() - 1].text;
  // "I don't want those edits", "no need for the notes", "we don't use that bucket any more"
  const bool is_over = is_one_of(rest.back().text, {"anymore", "more"});
  if (contains(first, "want"))
    return is_over || (rest.size() <= 2 && is_one_of(clause.tokens.last(2)[0].text, {"these", "those"}));
  if (before.ends_with("need")) return rest[0].is(WordRole::determiner) || rest[0].text == "for";
  if (first.starts_with("we do") && rest[0].text == "use") return is_over;
  // "No change" is what happened; "no changes" is what must not.
  if (first == "no") return rest.size() == 1 && is_one_of(rest[0].text, {"change", "update", "output"});
  // "Nothing in that folder matters"
  return first == "nothing" && rest[0].is(WordRole::containing) &&
         find_role(rest, WordRole::wish, WordRole::ban, WordRole::approval) == rest.size() &&
         std::ranges::none_of(rest, is_past_participle);
}

bool is_tool(const Lexeme& token) {
  if (is_verb(token) || !sort_of(token)) return false;
  const effects::Description program = effects::describe(to_lower(token.text), {});
  return token.text == "tf" || (program.is_known() && !(program.table && program.table->common.read_only));
}

// How many words name a tool before its verb: "npm publish it", "terraform apply in staging", "nomad job stop
// web-1", "don't pip install anything". None in "npm publish hangs".
size_t size_of_tool(Tokens tokens, bool negated) {
  const size_t size =
      !negated && tokens.size() > 2 && !is_verb(tokens[1]) && tokens[1].is(WordRole::kind) ? 2 : 1;
  if (tokens.size() <= size || tokens[size].meaning.inflected) return 0;
  const Tokens rest = tokens.subspan(size + 1);
  const auto is_flag = [](const Lexeme& token) { return token.text.starts_with('-'); };
  const auto object = std::ranges::find_if_not(rest, is_flag);
  const bool has_object = is_verb(tokens[size]) && object != rest.end() && object->is(WordRole::determiner);
  if (negated)
    return has_object && (object->meaning.topic == "all" ? is_unlisted(tokens[0]) : is_tool(tokens[0])) ? 1
                                                                                                        : 0;
  const auto tells = [](const Lexeme& token) {
    return token.is(WordRole::copula, WordRole::source, WordRole::hedge, WordRole::negation) ||
           (token.shape == Shape::word &&
            !token.is(WordRole::lead, WordRole::noun, WordRole::kind, WordRole::environment) &&
            WordList{"*s *ed *ing fail* broken stuck"}.matches(token.text));
  };
  const bool is_command = std::ranges::none_of(rest, tells) && (rest.empty() || !is_unlisted(rest.back()));
  const bool has_act =
      is_verb(tokens[size]) || tokens[size].text == "up" || std::ranges::any_of(rest, is_flag);
  return has_act && (has_object || is_command) && is_tool(tokens[0]) ? size : 0;
}

// "port-forward the database", "lock issue 12"
bool starts_with_noun_as_verb(Tokens tokens) {
  const Lexeme& head = tokens[0];
  const bool is_wordlike =
      head.shape == Shape::name
          ? head.text.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") == std::string::npos
          : head.is(WordRole::noun, WordRole::kind) && !head.is(WordRole::determiner) &&
                !head.meaning.inflected;
  return is_wordlike && tokens.size() > 2 &&
         (tokens[1].text == "the" || (tokens[1].is(WordRole::kind) && words::is_number(tokens[2].text)));
}

// "Seriously, don't" needs no comma.
bool is_lead(const Lexeme& token) {
  return token.is(WordRole::lead) ||
         (is_unlisted(token) && token.text.size() > 6 && token.text.ends_with("ly") &&
          !is_one_of(to_lower(token.text), {"possibly", "usually", "normally", "accidentally",
                                            "theoretically", "ideally", "occasionally"}));
}

// What stands before the place of the verb.
struct Opening {
  Tokens setting;  // "on staging"
  Tokens rest;
  bool negated = false;
  bool wanting = false;  // "I want"
};

Opening read_opening(Tokens rest) {
  bool negated = false;
  bool wanting = false;
  Tokens setting;
  if (rest[0].is(WordRole::preposition) && !rest[0].is(WordRole::lead)) {  // "on staging drop the table"
    const auto verb =
        std::ranges::find_if(rest.subspan(std::min<size_t>(2, rest.size())), [](const Lexeme& token) {
          return token.is(WordRole::negation) ||
                 (is_verb(token) && sort_of(token).value_or(Sort::plain) == Sort::plain &&
                  !token.meaning.inflected);
        });
    if (verb != rest.end()) setting = rest.first(verb - rest.begin());
    rest = rest.subspan(setting.size());
  }
  for (; !rest.empty(); rest = rest.subspan(1)) {
    const Lexeme& token = rest[0];
    const bool next_is_verb = rest.size() > 1 && is_verb(rest[1]);
    const bool stops_doing = token.is(WordRole::undoing) && next_is_verb && is_gerund(rest[1]);
    const bool links = (negated && token.is(WordRole::determiner, WordRole::preposition) &&
                        (next_is_verb || token.text == "on")) ||
                       (wanting && token.text == "a");
    const bool emphatic = token.text == "do" && rest.size() > 1 && rest[1].is(WordRole::lead);
    if (!is_lead(token) && !token.is(WordRole::negation, WordRole::only) && !stops_doing && !links &&
        !emphatic)
      break;
    if (is_verb(token) && token.is(WordRole::lead, WordRole::only) && !next_is_verb) break;
    negated = negated || stops_doing || token.is(WordRole::negation);
    // After "I'd like you to" comes a plain order.
    wanting = (wanting && token.text != "you") || token.is(WordRole::wanting);
  }
  return {setting, rest, negated, wanting};
}

}  // namespace

// An English verb is an order only when nothing but leads stand before it.
void read_english(Clause& clause) {
  auto [setting, rest, negated, wanting] = read_opening(clause.tokens);
  if (rest.empty()) {
    clause.form = negated ? Form::negated : Form::remark;
    return;
  }
  if (negated && only_describes(clause, rest))
    return add_terms(rest.subspan(rest[0].is(WordRole::preposition, WordRole::using_tool) ? 1 : 0),
                     clause.terms);
  const size_t tool = size_of_tool(rest, negated);
  if (tool > 0 && is_verb(rest[tool])) {
    if (!negated) setting = rest.first(tool);
    if (!negated && find_role(rest, WordRole::determiner) == rest.size()) add_command(rest, clause);
    rest = rest.subspan(tool);
  }
  const Lexeme& head = rest[0];
  const bool hedged = find_role(rest, WordRole::hedge) < rest.size() || head.is(WordRole::speaker);
  if (!hedged && !head.is(WordRole::copula) &&
      (!is_verb(head) || is_description(rest) || head.meaning.inflected ||
       find_role(rest, WordRole::approval, WordRole::refusal) < find_role(rest, WordRole::determiner)) &&
      read_about_subject(clause, rest)) {
    if (negated) clause.form = Form::negated;  // "nothing should be pushed"
    return;
  }
  // "make no changes", "install nothing"
  negated = negated || (is_verb(head) && rest.size() > 1 && is_one_of(rest[1].text, {"no", "nothing"}));
  const bool takes_gerund = negated || clause.has_any(WordRole::polite) ||
                            clause.opener.is(WordRole::sequence) ||
                            (head.meaning.actions == set_of(Action::disable) &&
                             !clause.has_any(WordRole::copula));  // "..., skipping the hooks"
  const bool acts = is_verb(head)
                        ? !head.meaning.inflected || negated || (takes_gerund && is_gerund(head))
                        : (is_unlisted(head) || tool > 0 || (!negated && starts_with_noun_as_verb(rest)) ||
                           head.is(WordRole::answering, WordRole::light, WordRole::carrying)) &&
                              rest.size() > 1 && !rest[1].is(WordRole::joiner) && !wanting;
  const bool may_trail = !hedged && (wanting || head.is(WordRole::wanting) || !is_verb(head));
  if (may_trail && read_trailing_verb(clause, rest.subspan(head.is(WordRole::wanting) ? 1 : 0),
                                      wanting || head.is(WordRole::wanting))) {
    clause.form = Form::order;
  } else if (acts && !is_description(rest) && (is_verb(head) || !hedged) && !head.is(WordRole::hedge)) {
    take_order(clause, setting, rest);
    clause.form = Form::order;
  } else if (negated && head.is(WordRole::noun, WordRole::kind) && !head.meaning.inflected &&
             is_one_of(clause.tokens[0].text, {"don't", "dont", "do not"})) {
    take_verb(clause, {}, head, rest.subspan(1));  // "don't stash", "don't tag it"
  } else if (head.shape == Shape::quote && (clause.after_colon || rest.size() < clause.tokens.size())) {
    add_command(rest, clause);
    clause.form = Form::fragment;
  } else if (negated) {
    add_terms(rest, clause.terms);
    if (has_topic(clause.terms, "network")) clause.actions = set_of(Action::fetch, Action::upload);
    if (has_topic(clause.terms, "script")) clause.actions = set_of(Action::run);  // "no git commands"
    if (has_topic(clause.terms, "new"))
      clause.actions = set_of(Action::create, Action::install);  // "no new packages"
  } else {
    read_musing(clause, rest);
  }
  if (negated) clause.form = Form::negated;
}

}  // namespace gatesh::intent
