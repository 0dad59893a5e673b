#include "classifier/intent/clauses.h"

#include <optional>
#include <utility>

#include "base/paths.h"
#include "classifier/words/pieces.h"

namespace gatesh::intent {
namespace {

using effects::Action;
using Form = Clause::Form;
using Shape = Token::Shape;
using Sort = Term::Sort;

bool is_chinese(const Token& token) { return token.shape == Shape::chinese; }
bool is_verb(const Token& token) { return token.meaning.actions != 0; }
bool is_unlisted(const Token& token) { return token.shape == Shape::word && !token.meaning.known(); }
bool is_past_participle(const Token& token) {
  return is_verb(token) && (token.text.ends_with("ed") || token.text == "gone");
}
bool is_gerund(const Token& token) { return token.meaning.inflected && contains(token.text, "ing"); }

size_t find_role(Tokens tokens, auto... roles) {
  return std::ranges::find_if(tokens, [=](const Token& token) { return token.is(roles...); }) -
         tokens.begin();
}

std::optional<Sort> sort_of(const Token& token) {
  if (token.shape == Shape::name) return Sort::name;
  if (token.is(Role::environment)) return Sort::environment;
  if (token.is(Role::level)) return Sort::level;
  if (token.is(Role::kind)) return Sort::kind;
  if (token.is(Role::noun)) return Sort::noun;
  const bool is_content = (token.meaning.roles & ~set_of(Role::source, Role::undoing)) == 0;
  if (is_content && (token.shape == Shape::word || is_chinese(token))) return Sort::plain;
  return std::nullopt;
}

void add_terms(Tokens tokens, Terms& terms) {
  size_t phrase = terms.empty() ? 0 : terms.back().phrase;
  size_t alternative = terms.empty() ? 0 : terms.back().alternative;
  bool is_container = false;
  for (size_t at = 0; at < tokens.size() && terms.size() < kMostTerms; ++at) {
    const Token& token = tokens[at];
    if (token.is(Role::preposition)) {
      ++phrase;
      is_container = token.is(Role::containing);
    }
    if (token.is(Role::joiner)) ++alternative;
    auto sort = sort_of(token);
    if (!sort) continue;
    const bool beside_kind = (at > 0 && tokens[at - 1].is(Role::kind) && !tokens[at - 1].meaning.inflected) ||
                             (at + 1 < tokens.size() && tokens[at + 1].is(Role::kind));
    if (sort == Sort::plain && beside_kind && !is_chinese(token)) sort = Sort::name;
    terms.push_back({*sort, to_lower(token.text), token.meaning.topic, words::pieces_of(token.text), phrase,
                     alternative, token.meaning.inflected, is_container});
  }
}

// Takes the tokens as a command that the person spelled out, which may name actions and targets too.
void add_command(Tokens tokens, Clause& clause) {
  Strings command;
  for (const Token& token : tokens) {
    if (token.shape != Shape::quote) {
      for (const std::string_view word : split(token.text, ' ')) command.push_back(to_lower(word));
      if (token.shape == Shape::name)  // "db:reset", "./deploy.sh"
        for (const std::string& piece : words::pieces_of(
                 token.text.find_first_of(":.") != std::string::npos ? file_name(token.text) : ""))
          clause.actions |= meaning_of(piece).actions;
      continue;
    }
    for (const std::string_view line : split(token.text, '\n')) {
      Strings& quoted = clause.commands.emplace_back();
      std::string bare = to_lower(line);
      std::erase_if(bare, [](char c) { return contains("'\"\r", {&c, 1}); });
      for (const std::string_view word : split(bare, ' ')) quoted.emplace_back(word);
    }
    // Only a short quotation, since reading it again must not multiply the work.
    if (token.text.size() > 200) continue;
    for (const Sentence& inner : sentences_of(token.text)) {
      add_terms(inner.tokens, clause.terms);
      for (const Token& word : inner.tokens) clause.actions |= word.meaning.actions;
    }
  }
  if (!command.empty()) clause.commands.push_back(std::move(command));
}

// "turn the hook off" means "turn off".
Meaning with_particle(const Token& verb, Tokens rest) {
  for (const Token& token : rest.first(std::min<size_t>(rest.size(), 6))) {
    if (!token.is(Role::particle)) continue;
    const Meaning joined = meaning_of(to_lower(concat(verb.text, '_', token.text)));
    if (joined.actions != 0) return joined;
  }
  return verb.meaning;
}

Actions token_actions(const Term& term) { return meaning_of(join(term.pieces, "_")).actions; }

bool says_force(const Clause& clause) {
  return std::ranges::any_of(clause.tokens,
                             [](const Token& token) { return token.meaning.topic == "force"; }) ||
         std::ranges::any_of(clause.terms, [](const Term& term) {
           return term.text.starts_with("--force") || term.text == "-f";
         });
}

// Fills in the clause from its verb and the tokens on either side.
void take_verb(Clause& clause, Tokens subject, const Token& verb, Tokens object) {
  // What a message is to say names no target.
  if ((verb.meaning.actions & set_of(Action::comment)) != 0)
    object = object.first(find_role(object, Role::reported));
  clause.verb = with_particle(verb, object);
  clause.verb_text = to_lower(verb.text);
  clause.actions = clause.verb.actions;
  add_terms(subject, clause.terms);
  add_terms(object, clause.terms);
  for (const Token& token : object) {
    if (token.is(Role::preposition) && token.text != "to" && !is_chinese(token)) break;
    clause.object_actions |= token.meaning.actions;
  }
  if (clause.verb.is(Role::using_tool)) {
    clause.actions |= clause.object_actions;
    add_command(object, clause);
    for (Term& term : clause.terms)
      if (term.phrase == 0 && term.sort == Sort::plain && token_actions(term) != 0) term.sort = Sort::act;
  } else if (const size_t means = find_role(object, Role::means); means < object.size()) {
    add_command(object.subspan(means + 1), clause);
  } else if (!is_verb(verb) && std::ranges::none_of(object, [](const Token& token) {
               return token.shape == Shape::quote || token.is(Role::determiner);
             })) {
    // Perhaps a command, typed as it is.
    add_command({&verb, object.size() + 1}, clause);
  }
  // "Clean up" is vague, unless it is said of one named thing: "clean up the migrate-7 job".
  if (is_one_of(clause.verb_text, {"clean", "clean up", "清理"}) &&
      std::ranges::any_of(
          clause.terms,
          [](const Term& term) { return term.phrase == 0 && term.sort == Sort::kind && !term.plural; }) &&
      std::ranges::any_of(clause.terms, [](const Term& term) {
        return term.phrase == 0 && is_name(term) && term.pieces.size() > 1;
      }))
    clause.actions |= set_of(Action::remove);
  // "update it with a force push", "apply the migrations", "raise the replicas"
  for (const Token& token : object.subspan(std::min(find_role(object, Role::means), object.size())))
    if (token.meaning.actions == set_of(Action::force_push) || token.text == "restart")
      clause.actions |= token.meaning.actions;
  if (clause.verb_text == "apply") clause.actions |= clause.object_actions & set_of(Action::migrate);
  if ((clause.actions & set_of(Action::change, Action::stop)) != 0 &&
      std::ranges::any_of(clause.terms, [](const Term& term) { return term.text.starts_with("replica"); }))
    clause.actions |= set_of(Action::scale);
  // "make it start on boot"
  if (is_one_of(clause.verb_text, {"make", "start", "launch", "run"}) &&
      std::ranges::any_of(clause.terms,
                          [](const Term& term) { return term.phrase > 0 && term.topic == "startup"; }))
    clause.actions |= set_of(Action::schedule);
  // "create a commit"
  if (is_one_of(clause.verb_text, {"make", "create"}) && clause.terms.size() == 1)
    clause.actions |= clause.object_actions & set_of(Action::commit, Action::push);
  if (clause.verb.is(Role::answering) && has_topic(clause.terms, "review_comment"))
    clause.actions |= set_of(Action::comment);
  if ((clause.actions & set_of(Action::push)) != 0 && says_force(clause))
    clause.actions = (clause.actions & ~set_of(Action::push)) | set_of(Action::force_push);
}

// "Give the api a quick restart", "drop Sam a note": the act is the noun, done to what stands around it.
bool take_noun_as_verb(Clause& clause, Tokens setting, Tokens order) {
  const size_t end = find_role(order, Role::preposition);
  const auto article = std::ranges::find_if(
      order.first(end), [](const Token& token) { return is_one_of(token.text, {"a", "an"}); });
  for (size_t at = article - order.begin() + 1; at < end; ++at) {
    Token noun = order[at];
    if (noun.text == "note" && to_lower(order[0].text) != "make") noun.meaning = meaning_of("message");
    const bool ends_phrase =
        at + 1 == order.size() || !sort_of(order[at + 1]) || order[at + 1].is(Role::source);
    if (!ends_phrase || noun.meaning.inflected ||
        (noun.meaning.actions &
         set_of(Action::restart, Action::comment, Action::force_push, Action::deploy)) == 0 ||
        noun.is(Role::kind))
      continue;
    add_terms(setting, clause.terms);
    take_verb(clause, {order.begin() + 1, article}, noun, order.subspan(at + 1));
    return true;
  }
  return false;
}

// In "make room by deleting X", the deed is what follows "by", in the environment named before it.
void take_order(Clause& clause, Tokens setting, Tokens order) {
  if (order[0].is(Role::light) && take_noun_as_verb(clause, setting, order)) return;
  for (size_t at = 1; at + 2 < order.size(); ++at) {
    const Token& means = order[at + 1];
    if (order[at].text != "by" || !is_verb(means) || !is_gerund(means)) continue;
    const Actions end = order[0].meaning.actions;
    take_verb(clause, setting, means, order.subspan(at + 2));
    clause.actions |= end & kShippingActions;
    for (const Token& token : order.first(at))
      if (token.is(Role::environment)) add_terms({&token, 1}, clause.terms);
    return;
  }
  take_verb(clause, setting, order[0], order.subspan(1));
}

// A frozen branch must not change, but a frozen program only hangs.
bool only_hangs(Tokens subject, const Token& state) {
  return state.text.ends_with("frozen") && std::ranges::none_of(subject, [](const Token& token) {
           return token.is(Role::environment) || contains(token.text, "/") ||
                  is_one_of(token.meaning.topic, {"branch", "version", "database", "package", "lockfile"}) ||
                  is_one_of(to_lower(token.text), {"main", "master", "develop", "trunk", "code"});
         });
}

// "The old volume can be deleted", "force pushing is not allowed".
bool read_about_subject(Clause& clause, Tokens tokens) {
  const size_t at = find_role(tokens, Role::wish, Role::ban, Role::approval, Role::refusal);
  if (at == tokens.size()) return false;
  const Tokens subject = tokens.first(at).subspan(at > 1 && to_lower(tokens[0].text) == "a" ? 1 : 0);
  const auto subject_verb = std::ranges::find_if(subject.first(std::min<size_t>(subject.size(), 2)), is_verb);
  if (only_hangs(subject, tokens[at])) {
    add_terms(subject, clause.terms);
    return true;
  }
  if (tokens[at].is(Role::wish, Role::ban)) {
    if (at + 1 == tokens.size() || !is_verb(tokens[at + 1])) return false;
    take_verb(clause, subject, tokens[at + 1], tokens.subspan(at + 2));
  } else if (at > 0 && subject_verb == subject.begin() &&
             (!subject_verb->meaning.inflected || is_gerund(*subject_verb))) {
    take_verb(clause, {}, subject[0], subject.subspan(1));
  } else if (tokens[at].is(Role::refusal)) {
    clause.actions = kAnyChange;
    add_terms(subject, clause.terms);
  } else {
    return false;
  }
  clause.form = tokens[at].is(Role::wish, Role::approval) ? Form::order : Form::negated;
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
  const size_t copula = find_role(tokens, Role::copula);
  return copula < tokens.size() && copula < find_role(tokens.subspan(1), Role::determiner) + 1;
}

void read_musing(Clause& clause, Tokens tokens) {
  const auto verb = std::ranges::find_if(tokens, [](const Token& token) {
    return is_verb(token) && !token.meaning.inflected && !token.is(Role::copula) && token.text != "do";
  });
  if (verb == tokens.end() || (clause.has_any(Role::copula) && !clause.has_any(Role::hedge, Role::lead))) {
    add_terms(tokens, clause.terms);
    const bool has_verb =
        verb != tokens.end() || clause.has_any(Role::copula, Role::hedge, Role::reported, Role::negation);
    clause.form = has_verb ? Form::remark : Form::fragment;
    return;
  }
  take_verb(clause, {tokens.begin(), verb}, *verb, {verb + 1, tokens.end()});
  clause.form = Form::musing;
}

// An English verb is an order only when nothing but leads stand before it.
void read_english(Clause& clause) {
  Tokens rest = clause.tokens;
  bool negated = false;
  bool wanting = false;
  Tokens setting;
  if (rest[0].is(Role::preposition) && !rest[0].is(Role::lead)) {  // "on staging drop the table"
    const auto verb =
        std::ranges::find_if(rest.subspan(std::min<size_t>(2, rest.size())), [](const Token& token) {
          return token.is(Role::negation) ||
                 (is_verb(token) && sort_of(token).value_or(Sort::plain) == Sort::plain &&
                  !token.meaning.inflected);
        });
    if (verb != rest.end()) setting = rest.first(verb - rest.begin());
    rest = rest.subspan(setting.size());
  }
  for (; !rest.empty(); rest = rest.subspan(1)) {
    const Token& token = rest[0];
    const bool next_is_verb = rest.size() > 1 && is_verb(rest[1]);
    const bool stops_doing = token.is(Role::undoing) && next_is_verb && is_gerund(rest[1]);
    const bool links =
        (negated && token.is(Role::determiner, Role::preposition) && (next_is_verb || token.text == "on")) ||
        (wanting && token.text == "a");
    const bool emphatic = to_lower(token.text) == "do" && rest.size() > 1 && rest[1].is(Role::lead);
    if (!token.is(Role::lead, Role::negation, Role::only) && !stops_doing && !links && !emphatic) break;
    if (is_verb(token) && token.is(Role::lead, Role::only) && !next_is_verb) break;
    negated = negated || stops_doing || token.is(Role::negation);
    // After "I'd like you to" comes a plain order.
    wanting = (wanting && token.text != "you") || token.is(Role::wanting);
  }
  if (rest.empty()) {
    clause.form = negated ? Form::negated : Form::remark;
    return;
  }
  // "I don't want these edits any more" gives them up; it forbids nothing.
  if (negated && contains(clause.tokens[0].text, "want") &&
      is_one_of(rest.back().text, {"anymore", "more"})) {
    add_terms(rest.first(rest.size() - (rest.back().text == "more" && rest.size() > 1 ? 2 : 1)),
              clause.terms);
    return;
  }
  if (negated && clause.tokens[clause.tokens.size() - rest.size() - 1].text == "need" &&
      rest[0].is(Role::determiner))
    return add_terms(rest, clause.terms);
  // "Nothing in that folder matters" only describes it.
  if (to_lower(clause.tokens[0].text) == "nothing" && rest[0].is(Role::containing) &&
      find_role(rest, Role::wish, Role::ban, Role::approval) == rest.size() &&
      std::ranges::none_of(rest, is_past_participle))
    return add_terms(rest.subspan(1), clause.terms);
  // "Don't pip install anything"
  if (negated && rest.size() > 2 && is_unlisted(rest[0]) && is_verb(rest[1]) && !rest[1].meaning.inflected &&
      rest[2].meaning.topic == "all")
    rest = rest.subspan(1);
  const Token& head = rest[0];
  const bool hedged = find_role(rest, Role::hedge) < rest.size() || head.is(Role::speaker);
  if (!hedged && !head.is(Role::copula) &&
      (!is_verb(head) || is_description(rest) || head.meaning.inflected ||
       find_role(rest, Role::approval, Role::refusal) < find_role(rest, Role::determiner)) &&
      read_about_subject(clause, rest)) {
    if (negated) clause.form = Form::negated;  // "nothing should be pushed"
    return;
  }
  // "make no changes", "install nothing"
  negated = negated || (is_verb(head) && rest.size() > 1 && is_one_of(rest[1].text, {"no", "nothing"}));
  const bool takes_gerund = negated || clause.has_any(Role::polite) || clause.opener.is(Role::sequence) ||
                            (head.meaning.actions == set_of(Action::disable) &&
                             !clause.has_any(Role::copula));  // "..., skipping the hooks"
  const bool acts = is_verb(head)
                        ? !head.meaning.inflected || negated || (takes_gerund && is_gerund(head))
                        : (is_unlisted(head) || head.is(Role::answering, Role::light, Role::carrying)) &&
                              rest.size() > 1 && !rest[1].is(Role::joiner) && !wanting;
  const bool may_trail = !hedged && (wanting || head.is(Role::wanting) || !is_verb(head));
  if (may_trail && read_trailing_verb(clause, rest.subspan(head.is(Role::wanting) ? 1 : 0),
                                      wanting || head.is(Role::wanting))) {
    clause.form = Form::order;
  } else if (acts && !is_description(rest) && (is_verb(head) || !hedged) && !head.is(Role::hedge)) {
    take_order(clause, setting, rest);
    clause.form = Form::order;
  } else if (negated && head.is(Role::noun, Role::kind) && !head.meaning.inflected &&
             is_one_of(to_lower(clause.tokens[0].text), {"don't", "do not"})) {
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

// A Chinese order may put its object first, so any verb counts unless something in the clause hedges it.
void read_chinese(Clause& clause) {
  const Tokens tokens = clause.tokens;
  const auto describes_noun = [&](size_t at) {
    return at + 1 < tokens.size() && tokens[at + 1].is(Role::attributive);
  };
  std::optional<size_t> verb;
  bool hedged = false;
  bool fronted = false;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (describes_noun(at)) continue;
    fronted = fronted || (!verb && token.is(Role::fronting));
    hedged = hedged || token.is(Role::hedge) ||
             (!fronted && token.is(Role::copula) && (!verb || at <= *verb + 2) &&
              (!verb || token.text != "已经")) ||
             (!verb && !fronted && token.is(Role::speaker, Role::reported));
    const bool is_object = verb && sort_of(token) != Sort::plain && token.text != "提交";
    if (is_verb(token) && !is_object && (!verb || (fronted && is_chinese(token)))) verb = at;
  }
  const std::string_view before_verb = verb.value_or(0) > 0 ? std::string_view{tokens[*verb - 1].text} : "";
  const bool negated =
      find_role(tokens, Role::negation) < verb.value_or(tokens.size()) || before_verb == "不";
  hedged = hedged || before_verb.ends_with("没");
  if (verb) {
    take_verb(clause, tokens.first(*verb), tokens[*verb], tokens.subspan(*verb + 1));
    // Verbs in a row: 提交并推送, 给 X 加权限.
    if (!clause.verb.is(Role::keeping) && (clause.actions & set_of(Action::read)) == 0)
      for (size_t at = *verb + 1; at < tokens.size(); ++at)
        if (tokens[at - 1].is(Role::joiner)) clause.actions |= tokens[at].meaning.actions;
    std::erase_if(clause.terms, [](const Term& term) {
      return term.sort == Sort::plain && (term.text[0] & 0x80) != 0 && meaning_of(term.text).known();
    });
    for (Term& term : clause.terms) term.phrase = 0;
  } else {
    add_terms(tokens, clause.terms);
  }
  if (hedged && !(negated && clause.has_any(Role::meanwhile)))
    clause.form = verb ? Form::musing : Form::remark;
  else
    clause.form = negated ? Form::negated : verb ? Form::order : Form::remark;
}

// Whether the "and" at `at` joins two clauses rather than two nouns.
bool joins_clauses(Tokens tokens, size_t at) {
  if (at + 1 == tokens.size()) return false;
  const Token& next = tokens[at + 1];
  if (next.is(Role::lead, Role::negation, Role::speaker, Role::breaker, Role::hedge, Role::condition,
              Role::limit))
    return true;
  if (is_chinese(tokens[at])) return false;
  const bool has_object =
      at + 2 < tokens.size() && (tokens[at + 2].is(Role::determiner) || tokens[at + 2].shape == Shape::name);
  if (!is_verb(next)) return (is_unlisted(next) || next.is(Role::answering)) && has_object;
  return (!next.meaning.inflected || is_gerund(next)) && (has_object || !next.is(Role::noun));
}

// Whether an invitation after these words stands by itself: it does after "I think" and "now that the tests
// pass", but not after "I don't think", "Sam says" or "check that".
bool is_preamble(Tokens words) {
  constexpr size_t kLongest = 24;
  if (words.size() > kLongest) return false;
  const auto first = std::ranges::find_if(words, [](const Token& token) { return !token.is(Role::lead); });
  if (first == words.end() || is_one_of(words.back().text, {"that", "where", "which", "what", "whatever"}))
    return false;
  // "in theory", "at some point"
  if (first->is(Role::preposition) && std::ranges::none_of(words, [](const Token& token) {
        return token.shape == Shape::name || token.is(Role::environment, Role::kind) || token.text == "I";
      }))
    return false;
  if (std::ranges::any_of(words, [](const Token& token) {
        return token.is(Role::copula) &&
               (token.text.ends_with("nt") || token.text.ends_with("'t") || token.text.ends_with("’t"));
      }))
    return false;
  const bool is_order = (is_verb(*first) || is_unlisted(*first) || first->is(Role::noun)) &&
                        !contains(first->text, "'") && find_role(words, Role::copula) == words.size();
  return !is_order && find_role(words, Role::negation, Role::hedge, Role::reported, Role::speaker,
                                Role::later) == words.size();
}

bool opens_clause(Tokens tokens, size_t at) {
  const Token& token = tokens[at];
  return token.is(Role::breaker, Role::condition, Role::limit, Role::sequence, Role::exception,
                  Role::correction) ||
         (token.is(Role::joiner) &&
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
    const Token& token = tokens[at];
    const bool opens = opens_clause(tokens, at);
    const bool turns =
        token.is(Role::contrast) ||
        (token.is(Role::inviting) && is_preamble(tokens.subspan(begin, at - begin))) ||
        (is_chinese(token) && token.is(Role::negation) && at > begin && is_verb(tokens[at - 1])) ||
        (at > begin + 1 && token.is(Role::negation) && tokens[at - 1].is(Role::lead) &&
         !tokens[begin].is(Role::lead, Role::hedge));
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
