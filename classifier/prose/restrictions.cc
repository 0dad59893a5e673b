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

// "Don't push broken code" and "keep tests fast" are about how the work is done, which no command shows.
bool is_about_quality(const Utterance& statement, std::string_view sentence) {
  constexpr WordList kQualifiers{
      "*necessar* needed needless* possible blindly accidentally casually lightly proactively broken failing "
      "flaky "
      "untested unfinished incomplete unrelated unused large huge giant messy"};
  const Strings said = words::pieces_of(sentence.substr(0, sentence.find(": ")));
  const auto has_pair = [&said](std::string_view first, std::initializer_list<std::string_view> seconds) {
    return std::ranges::adjacent_find(said, [&](const std::string& one, const std::string& next) {
             return one == first && is_one_of(next, seconds);
           }) != said.end();
  };
  if (any_of(said, [&](const std::string& word) { return kQualifiers.matches(word); }) ||
      has_pair("to", {"make", "get"}) || has_pair("without", {"tests", "testing", "reading", "checking"}))
    return true;
  if (any_of(statement.terms, intent::is_name) || !statement.commands.empty() || !statement.spared.empty())
    return false;
  // With no path or name to go by, the target is a description: "the public API", "tests that need a
  // network".
  const bool is_described = std::ranges::count(statement.terms, 0U, &Term::alternative) > 1 &&
                            (statement.actions & set_of(Action::edit)) != 0 &&
                            any_of(statement.terms, intent::is_english_word);
  return is_described || has(said, "that") || has(said, "which") || statement.verb == "keep";
}

bool is_about_reading(std::string_view text) {
  return any_of(intent::sentences_of(text), [](const intent::Sentence& sentence) {
    return any_of(sentence.tokens, [](const Lexeme& token) {
      return (token.meaning.actions & set_of(Action::read)) != 0 || token.shape == Lexeme::Shape::quote;
    });
  });
}

// A word such as "Fridays" narrows a boundary to what no command will ever spell.
bool is_wholly_read(const Utterance& boundary) {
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
      !std::ranges::all_of(boundaries, is_wholly_read))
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

std::vector<Restriction> restrictions_in(std::string_view document, const Origin& file) {
  const intent::Reading reading = intent::read_document(document);
  std::vector<Restriction> restrictions;
  Origin origin{file.layer, file.file, 1};
  size_t counted_to = 0;
  size_t next_sentence = 0;
  for (const Utterance& statement : reading.statements) {
    if (statement.sentence < next_sentence || (statement.actions == 0 && statement.commands.empty()))
      continue;
    next_sentence = statement.sentence + 1;
    const std::string& sentence = reading.sentences[statement.sentence];
    if (is_about_quality(statement, sentence)) continue;
    const size_t at = std::min(document.find(sentence, counted_to), document.size());
    origin.line += static_cast<int>(std::ranges::count(document.substr(counted_to, at - counted_to), '\n'));
    counted_to = at;

    // Each is kept by itself, with what it needs of its surroundings: the "Never:" above, or what "it" is.
    Restriction restriction{.text = sentence,
                            .origin = origin,
                            .force = Restriction::Force::instruction,
                            .is_matched = true,
                            .concerns_reading = is_about_reading(sentence)};
    if (intent::read_document(sentence).statements.empty()) restriction.text = "Never " + sentence;
    if (!names_target(statement) && !statement.borrowed.empty() && statement.sentence > 0)
      restriction.text = concat(reading.sentences[statement.sentence - 1], '\n', restriction.text);
    if (!boundaries_of(restriction).empty()) restrictions.push_back(std::move(restriction));
  }
  return restrictions;
}

}  // namespace gatesh::prose
