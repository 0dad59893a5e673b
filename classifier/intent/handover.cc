#include "classifier/intent/handover.h"

#include "classifier/intent/grammar.h"

namespace gatesh::intent {
namespace {

using effects::Action;
using Phrases = std::initializer_list<std::string_view>;

// Takes one of the phrases, which are spelled with no apostrophes, off the front.
bool take_phrase(Tokens& tokens, Phrases phrases) {
  constexpr size_t kLongest = 4;
  std::string said;
  size_t taken = 0;
  for (size_t at = 0; at < std::min(tokens.size(), kLongest); ++at) {
    said += concat(at == 0 ? "" : " ", to_lower(tokens[at].text));
    std::erase(said, '\'');
    if (is_one_of(said, phrases)) taken = at + 1;
  }
  tokens = tokens.subspan(taken);
  return taken > 0;
}

// Takes one of the phrases, and whatever follows it, off the end.
bool take_ending(Tokens& tokens, Phrases phrases) {
  constexpr size_t kFarthest = 8;
  for (size_t at = 1; at < std::min(tokens.size(), kFarthest); ++at) {
    if (Tokens rest = tokens.subspan(at); !take_phrase(rest, phrases)) continue;
    tokens = tokens.first(at);
    return true;
  }
  return false;
}

// The words that name the work: "the deploy", "push it", "that".
struct KeptWork {
  Tokens words;
  bool is_object = false;   // of "handle" or "leave", and so a noun
  bool is_whole = false;    // "the docs" is all work on the docs
  bool is_pointed = false;  // "myself", "to me"
};

std::optional<KeptWork> kept_work_in(const Clause& clause) {
  const auto is_first_person = [](const Lexeme& token) {
    return token.is(WordRole::speaker, WordRole::wanting) || token.text.ends_with(" me") ||
           is_one_of(token.text, {"i", "I'd", "i'd", "id", "I'm", "i'm", "im", "me", "my", "mine"});
  };
  if (std::ranges::none_of(clause.tokens, is_first_person)) return std::nullopt;
  Tokens rest = clause.tokens;
  while (!rest.empty() && rest[0].is(WordRole::lead) && !rest[0].is(WordRole::wanting) && !is_verb(rest[0]))
    rest = rest.subspan(1);
  if (Tokens left = rest;
      take_phrase(left, {"leave", "save"}) && take_ending(left, {"to me", "for me", "up to me"}))
    return KeptWork{.words = left, .is_object = true, .is_pointed = true};
  if (take_ending(rest, {"is my job", "are my job", "is my call", "is on me", "are on me", "is up to me"}))
    return KeptWork{.words = rest, .is_object = true, .is_pointed = true};

  const bool is_pointed = clause.has_any(WordRole::reserving) ||
                          std::ranges::any_of(rest, [](const Lexeme& token) { return token.text == "own"; });
  // "I want to deploy" is as often a request.
  const bool speaks = take_phrase(rest, {"ill", "i will", "im going to", "im gonna", "let me", "id rather",
                                         "i would rather"}) ||
                      (is_pointed && take_phrase(rest, {"i", "i can", "i want to", "i like to", "i prefer to",
                                                        "id like to", "id prefer to", "i would like to"}));
  if (!speaks) return std::nullopt;
  take_phrase(rest, {"just", "then", "probably", "manually", "be the one to"});
  const bool is_whole = take_phrase(rest, {"handle", "take care of", "deal with", "look after", "sort out"});
  const bool is_object = is_whole || take_phrase(rest, {"do", "run", "take", "trigger", "kick off"}) ||
                         take_phrase(rest, {"write my own", "make my own", "make the"});
  if (rest.empty()) return std::nullopt;
  return KeptWork{rest, is_object, is_whole, is_pointed};
}

Actions final_actions_of(const Lexeme& token) {
  if (is_one_of(token.text, {"deployment", "deployments"})) return set_of(Action::deploy);
  if (is_one_of(token.text, {"check in", "sync", "upgrade", "cut", "overwrite", "expose", "submit"}))
    return 0;
  return token.meaning.actions & kFinalActions;
}

// "Push to main from my laptop": only the thing and where it goes narrow the ban.
Tokens without_circumstances(Tokens words) {
  return {words.begin(), std::ranges::find_if(words, [](const Lexeme& token) {
            return token.is(WordRole::preposition) && !is_one_of(token.text, {"to", "into"});
          })};
}

// Fills in the act that the words name, if they name one.
bool take_final_act(Clause& ban, const KeptWork& work) {
  const Tokens words = without_circumstances(work.words);
  const auto is_made = [](const Lexeme& token) { return is_one_of(token.meaning.topic, {"pr", "tag"}); };
  if (const auto made = std::ranges::find_if(words, is_made);
      made != words.end() &&
      (work.is_object ? made + 1 == words.end()
                      : made == words.begin() || (words[0].meaning.actions & set_of(Action::create)) != 0)) {
    ban.actions = set_of(Action::create);
    add_terms({made, made + 1}, ban.terms);
    return true;
  }
  const auto act = work.is_object ? std::ranges::find_if(words, final_actions_of) : words.begin();
  if (act == words.end() || final_actions_of(*act) == 0) return false;
  Tokens object{act + 1, words.end()};
  Actions actions = final_actions_of(*act);
  // "commit it and push"
  for (size_t at = 0;
       (at = find_role(object, WordRole::joiner) + 1) < object.size() && final_actions_of(object[at]) != 0;
       object = object.subspan(at + 1))
    actions |= final_actions_of(object[at]);
  // "The deploy script" is a file.
  if (work.is_object && !object.empty() && sort_of(object[0]) && object[0].text != "part") return false;
  ban.verb_text = act->text;
  ban.actions = actions;
  if (!work.is_object) add_terms(object, ban.terms);
  for (const Lexeme& token : work.is_object ? work.words : work.words.subspan(words.size())) {
    if (token.is(WordRole::joiner)) ban.actions |= final_actions_of(words.back());
    if (token.is(WordRole::environment) && token.meaning.topic != "local") add_terms({&token, 1}, ban.terms);
  }
  return true;
}

}  // namespace

bool joins_kept_acts(Tokens before, Tokens after) {
  if (final_actions_of(after[0]) == 0) return false;
  if (Tokens rest = after.subspan(1); is_gerund(after[0]))
    return take_phrase(rest, {"to me", "for me", "myself"});
  if (!before.empty() && before.back().text == "it") before = before.first(before.size() - 1);
  if (before.size() < 2 || final_actions_of(before.back()) == 0) return false;
  before = before.last(2);
  return take_phrase(before, {"ill", "i will", "im going to", "let me"});
}

std::optional<Clause> as_handover(const Clause& clause, Tokens before, Actions asked) {
  const std::optional<KeptWork> work = kept_work_in(clause);
  if (!work) return std::nullopt;
  Clause ban{.form = Clause::Form::negated, .tokens = clause.tokens};
  Tokens rest = work->words;
  if (take_phrase(rest, {"the rest", "it from there", "it from here"})) {
    if ((asked & kFinalActions) != set_of(Action::commit)) return std::nullopt;
    ban.actions = kFinalActions & ~set_of(Action::commit, Action::merge, Action::migrate);
  } else if (work->is_object &&
             take_phrase(rest, {"it", "that", "this", "them", "those", "that part", "that bit"}) &&
             (rest.empty() || !sort_of(rest[0]))) {
    for (const Lexeme& token : before)
      if (final_actions_of(token) != 0) ban.actions = final_actions_of(token);
    // "Push the fix and I'll handle it"
    if (!work->is_pointed) ban.actions &= ~asked;
  } else if (take_final_act(ban, *work)) {
    // "Merge main and open a PR, I'll merge it"
    if (ban.actions == set_of(Action::merge) && ban.terms.empty() &&
        (asked & set_of(Action::merge, Action::create)) != 0) {
      const Lexeme request{Lexeme::Shape::word, "pr", meaning_of("pr")};
      add_terms({&request, 1}, ban.terms);
    }
    // "Deploy to staging, I'll do the release"
    if (ban.terms.empty() && !work->is_pointed && (ban.actions & ~asked) != 0) ban.actions &= ~asked;
  } else if (work->is_whole) {
    add_terms(without_circumstances(work->words), ban.terms);
    if (!ban.terms.empty()) ban.actions = set_of(Action::edit, Action::remove);
  } else if (clause.has_any(WordRole::reserving) && !work->is_object && is_verb(work->words[0])) {
    take_order(ban, {}, without_circumstances(work->words));
    if (ban.terms.empty()) return std::nullopt;
  }
  return ban.actions == 0 ? std::nullopt : std::optional{std::move(ban)};
}

}  // namespace gatesh::intent
