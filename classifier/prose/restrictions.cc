#include "classifier/prose/restrictions.h"

#include <set>

#include "base/word_list.h"
#include "classifier/prose/prose.h"
#include "classifier/words/pieces.h"

namespace gatesh::prose {
namespace {

using effects::Action;
using intent::Lexeme;
using intent::set_of;
using intent::Term;
using intent::Utterance;
using intent::WordRole;
using std::ranges::any_of;

constexpr intent::Actions kEverydayActions =
    set_of(Action::read, Action::edit, Action::create, Action::change, Action::run, Action::fetch);
constexpr size_t kMostKeyTerms = 48;

// Words that any rule might hold, and that the matcher's vocabulary does not list.
constexpr WordList kRuleWords{
    "agent* claude user* person people human* team* name explicit* specific* require* allow* approv* sign "
    "review* rule* command* action* work* way* anyone someone nobody careful* important* should will can "
    "may be being been such etc including like only than where they com org net www http https good bad "
    "danger* risk* harm* unsafe stupid sensible never"};

bool names_target(const Utterance& boundary) {
  return !boundary.commands.empty() || !boundary.spared.empty() ||
         any_of(boundary.terms,
                [](const Term& term) { return !is_one_of(term.topic, {"all", "new", "change", "script"}); });
}

bool is_about_reading(std::string_view text) {
  return any_of(intent::sentences_of(text), [](const intent::Sentence& sentence) {
    return any_of(sentence.tokens, [](const Lexeme& token) {
      return (token.meaning.actions & set_of(Action::read)) != 0 || token.shape == Lexeme::Shape::quote;
    });
  });
}

// A word such as "Fridays" narrows a boundary to what no command will ever spell.
bool has_no_loose_word(const Utterance& boundary) {
  return std::ranges::none_of(boundary.terms, intent::is_english_word);
}

Restriction read_entry(const ProseEntry& entry, Restriction::Force force) {
  Restriction restriction{.text = entry.text,
                          .origin = entry.origin,
                          .force = force,
                          .concerns_reading = is_about_reading(entry.text)};
  const std::vector<Utterance> boundaries = boundaries_of(restriction);
  restriction.is_matched = !boundaries.empty();
  // Beside a sentence that was read, another may forbid more in words that were not.
  std::set<size_t> read_sentences;
  for (const Utterance& boundary : boundaries) read_sentences.insert(boundary.sentence);
  if (read_sentences.size() < intent::sentences_of(entry.text).size() ||
      !std::ranges::all_of(boundaries, has_no_loose_word))
    restriction.key_terms = key_terms_of(entry.text);
  return restriction;
}

}  // namespace

bool is_sweeping(const Utterance& boundary) {
  return !names_target(boundary) && (boundary.actions & kEverydayActions) != 0;
}

std::vector<Utterance> boundaries_of(const Restriction& restriction) {
  std::vector<Utterance> boundaries = intent::read_document(restriction.text).statements;
  // "gen/ is made by a script. Never edit it."
  for (Utterance& boundary : boundaries)
    if (is_sweeping(boundary) && any_of(boundary.borrowed, intent::is_name))
      boundary.terms = boundary.borrowed;
  std::erase_if(boundaries, [&restriction](const Utterance& boundary) {
    return (boundary.actions == 0 && boundary.commands.empty()) ||
           (restriction.force == Restriction::Force::instruction && is_sweeping(boundary));
  });
  return boundaries;
}

Strings key_terms_of(std::string_view text) {
  Strings terms;
  for (const intent::Sentence& sentence : intent::sentences_of(text))
    for (const Lexeme& token : sentence.tokens) {
      if (token.shape == Lexeme::Shape::chinese && !token.meaning.topic.empty() &&
          token.is(WordRole::noun, WordRole::kind, WordRole::environment))
        add_once(terms, token.meaning.topic);
      for (std::string& word : words::pieces_of(to_lower(token.text))) {
        const intent::WordSense meaning = intent::meaning_of(word);
        const bool is_telling =
            !meaning.known() ||
            meaning.is(WordRole::noun, WordRole::kind, WordRole::environment, WordRole::level) ||
            (meaning.actions != 0 &&
             !meaning.is(WordRole::using_tool, WordRole::keeping, WordRole::filler, WordRole::lead));
        if (is_telling && word.size() > 1 && (word[0] & 0x80) == 0 && !kRuleWords.matches(word) &&
            terms.size() < kMostKeyTerms)
          add_once(terms, std::move(word));
      }
    }
  return terms;
}

std::vector<Restriction> restrictions_in(const AutoMode& lists) {
  std::vector<Restriction> restrictions;
  for (const ProseEntry& entry : lists.hard_deny.entries)
    if (!is_built_in(entry, lists.hard_deny, lists))
      restrictions.push_back(read_entry(entry, Restriction::Force::hard));
  for (const ProseEntry& entry : lists.soft_deny.entries)
    if (!is_built_in(entry, lists.soft_deny, lists))
      restrictions.push_back(read_entry(entry, Restriction::Force::soft));
  return restrictions;
}

bool is_wholly_read(const Restriction& restriction) {
  const std::vector<Utterance> boundaries = boundaries_of(restriction);
  return !boundaries.empty() && std::ranges::all_of(boundaries, [](const Utterance& boundary) {
    return std::ranges::count(boundary.terms, Term::Sort::plain, &Term::sort) == 0;
  });
}

}  // namespace gatesh::prose
