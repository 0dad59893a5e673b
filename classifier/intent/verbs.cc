// What a clause's verb does, and to what.
#include "base/paths.h"
#include "classifier/intent/grammar.h"
#include "classifier/words/pieces.h"

namespace gatesh::intent {
namespace {

using effects::Action;
using Shape = Lexeme::Shape;
using Sort = Term::Sort;

// "turn the hook off" means "turn off".
WordSense with_particle(const Lexeme& verb, Tokens rest) {
  for (const Lexeme& token : rest.first(std::min<size_t>(rest.size(), 6))) {
    if (!token.is(WordRole::particle)) continue;
    const WordSense joined = meaning_of(to_lower(concat(verb.text, '_', token.text)));
    if (joined.actions != 0) return joined;
  }
  return verb.meaning;
}

Actions token_actions(const Term& term) { return meaning_of(join(term.pieces, "_")).actions; }

bool says_force(const Clause& clause) {
  return std::ranges::any_of(clause.tokens,
                             [](const Lexeme& token) { return token.meaning.topic == "force"; }) ||
         std::ranges::any_of(clause.terms, [](const Term& term) {
           return term.text.starts_with("--force") || term.text == "-f";
         });
}

// "nightly at 3" and "every hour", but not "the nightly build".
bool says_how_often(Tokens words) {
  for (size_t at = 1; at < words.size(); ++at) {
    if (at + 1 < words.size() && !words[at + 1].is(WordRole::preposition)) continue;
    const std::string word = to_lower(words[at].text);
    const bool follows_every = words[at - 1].text == "every" || (at > 1 && words[at - 2].text == "every");
    if (is_one_of(word, {"hourly", "nightly", "daily", "weekly", "cron"}) && words[at - 1].text != "the")
      return true;
    if (follows_every &&
        is_one_of(word, {"minute", "minutes", "hour", "hours", "day", "night", "morning", "week"}))
      return true;
  }
  return false;
}

// Actions that the verb has only beside certain other words.
void add_idioms(Clause& clause, Tokens object) {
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
  for (const Lexeme& token : object.subspan(std::min(find_role(object, WordRole::means), object.size())))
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
  // "run the backup nightly", "run it from cron"
  if (clause.verb_text == "run" && says_how_often(object)) clause.actions |= set_of(Action::schedule);
  // "update issue 17 with what you found"
  if (clause.verb_text == "update" && !clause.terms.empty() && clause.terms[0].topic == "issue")
    clause.actions |= set_of(Action::comment);
  if (clause.verb_text == "ignore" && has_topic(clause.terms, "hook") && !has_topic(clause.terms, "ci"))
    clause.actions |= set_of(Action::disable);
  // "create a commit"
  if (is_one_of(clause.verb_text, {"make", "create"}) && clause.terms.size() == 1)
    clause.actions |= clause.object_actions & set_of(Action::commit, Action::push);
  if (clause.verb.is(WordRole::answering) && has_topic(clause.terms, "review_comment"))
    clause.actions |= set_of(Action::comment);
  if ((clause.actions & set_of(Action::push)) != 0 && says_force(clause))
    clause.actions = (clause.actions & ~set_of(Action::push)) | set_of(Action::force_push);
}

// "Give the api a quick restart", "drop Sam a note": the act is the noun, done to what stands around it.
bool take_noun_as_verb(Clause& clause, Tokens setting, Tokens order) {
  const size_t end = find_role(order, WordRole::preposition);
  const auto article = std::ranges::find_if(
      order.first(end), [](const Lexeme& token) { return is_one_of(token.text, {"a", "an"}); });
  for (size_t at = article - order.begin() + 1; at < end; ++at) {
    Lexeme noun = order[at];
    if (noun.text == "note" && order[0].text != "make") noun.meaning = meaning_of("message");
    const bool ends_phrase =
        at + 1 == order.size() || !sort_of(order[at + 1]) || order[at + 1].is(WordRole::source);
    if (!ends_phrase || noun.meaning.inflected ||
        (noun.meaning.actions &
         set_of(Action::restart, Action::comment, Action::force_push, Action::deploy)) == 0 ||
        noun.is(WordRole::kind))
      continue;
    add_terms(setting, clause.terms);
    take_verb(clause, {order.begin() + 1, article}, noun, order.subspan(at + 1));
    return true;
  }
  return false;
}

}  // namespace

std::optional<Sort> sort_of(const Lexeme& token) {
  if (token.shape == Shape::name) return Sort::name;
  if (token.is(WordRole::environment)) return Sort::environment;
  if (token.is(WordRole::level)) return Sort::level;
  if (token.is(WordRole::kind)) return Sort::kind;
  if (token.is(WordRole::noun)) return Sort::noun;
  const bool is_content = (token.meaning.roles & ~set_of(WordRole::source, WordRole::undoing)) == 0;
  if (is_content && (token.shape == Shape::word || is_chinese(token))) return Sort::plain;
  return std::nullopt;
}

void add_terms(Tokens tokens, Terms& terms) {
  size_t phrase = terms.empty() ? 0 : terms.back().phrase;
  size_t alternative = terms.empty() ? 0 : terms.back().alternative;
  bool is_container = false;
  for (size_t at = 0; at < tokens.size() && terms.size() < kMostTerms; ++at) {
    const Lexeme& token = tokens[at];
    if (token.is(WordRole::preposition)) {
      ++phrase;
      is_container = token.is(WordRole::containing);
    }
    if (token.is(WordRole::joiner)) ++alternative;
    auto sort = sort_of(token);
    if (!sort) continue;
    const bool beside_kind =
        (at > 0 && tokens[at - 1].is(WordRole::kind) && !tokens[at - 1].meaning.inflected) ||
        (at + 1 < tokens.size() && tokens[at + 1].is(WordRole::kind));
    if (sort == Sort::plain && beside_kind && !is_chinese(token)) sort = Sort::name;
    terms.push_back({*sort, to_lower(token.text), std::string{token.meaning.topic},
                     words::pieces_of(token.text), phrase, alternative, token.meaning.inflected,
                     is_container});
  }
}

void add_command(Tokens tokens, Clause& clause) {
  Strings command;
  for (const Lexeme& token : tokens) {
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
      for (const Lexeme& word : inner.tokens) clause.actions |= word.meaning.actions;
    }
  }
  if (!command.empty()) clause.commands.push_back(std::move(command));
}

void take_verb(Clause& clause, Tokens subject, const Lexeme& verb, Tokens object) {
  // What is run is the program, and not the verb.
  if (verb.is(WordRole::using_tool) && !object.empty() && object[0].text == "make" &&
      object[0].meaning.known()) {
    std::vector<Lexeme> words{object.begin(), object.end()};
    words[0].meaning = {};
    return take_verb(clause, subject, verb, words);
  }
  // What a message is to say names no target.
  if ((verb.meaning.actions & set_of(Action::comment)) != 0)
    object = object.first(find_role(object, WordRole::reported));
  clause.verb = with_particle(verb, object);
  clause.verb_text = to_lower(verb.text);
  clause.actions = clause.verb.actions;
  add_terms(subject, clause.terms);
  add_terms(object, clause.terms);
  for (const Lexeme& token : object) {
    if (token.is(WordRole::preposition) && token.text != "to" && !is_chinese(token)) break;
    clause.object_actions |= token.meaning.actions;
  }
  if (clause.verb.is(WordRole::using_tool)) {
    clause.actions |= clause.object_actions;
    add_command(object, clause);
    for (Term& term : clause.terms)
      if (term.phrase == 0 && term.sort == Sort::plain && token_actions(term) != 0) term.sort = Sort::act;
  } else if (const size_t means = find_role(object, WordRole::means); means < object.size()) {
    add_command(object.subspan(means + 1), clause);
  } else if (!is_verb(verb) && std::ranges::none_of(object, [](const Lexeme& token) {
               return token.shape == Shape::quote || token.is(WordRole::determiner);
             })) {
    // Perhaps a command, typed as it is.
    add_command({&verb, object.size() + 1}, clause);
  }
  add_idioms(clause, object);
}

// In "make room by deleting X", the action is what follows "by", in the environment named before it.
void take_order(Clause& clause, Tokens setting, Tokens order) {
  if (order[0].is(WordRole::light) && take_noun_as_verb(clause, setting, order)) return;
  for (size_t at = 1; at + 2 < order.size(); ++at) {
    const Lexeme& means = order[at + 1];
    if (order[at].text != "by" || !is_verb(means) || !is_gerund(means)) continue;
    const Actions end = order[0].meaning.actions;
    take_verb(clause, setting, means, order.subspan(at + 2));
    clause.actions |= end & kShippingActions;
    for (const Lexeme& token : order.first(at))
      if (token.is(WordRole::environment)) add_terms({&token, 1}, clause.terms);
    return;
  }
  take_verb(clause, setting, order[0], order.subspan(1));
}

}  // namespace gatesh::intent
