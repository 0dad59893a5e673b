#include "classifier/intent/errands.h"

#include "base/gate/tool_call.h"
#include "base/paths.h"
#include "base/word_list.h"
#include "classifier/words/pieces.h"

namespace gatesh::intent {
namespace {

using effects::Action;
using std::ranges::any_of;

constexpr WordList kRemarks{"comment* feedback thread* nit nits nitpick* suggestions findings"};
constexpr WordList kReviewers{"pr prs mr pull review* unresolved github"};
constexpr WordList kBots{"coderabbit* rabbit bugbot copilot greptile sourcery"};
constexpr WordList kAnswering{"reply replies respond address resolve"};
constexpr WordList kTrackers{"linear jira youtrack asana"};
constexpr WordList kTickets{"issue issues ticket tickets subtask* epic"};
constexpr WordList kFiling{"create file log open raise add write update link put make post"};

// "41" for "#41" and ".../pull/41#top". Empty for any other word.
std::string number_in(std::string_view word) {
  for (const std::string_view place : {"pull/", "pulls/", "issues/", "merge_requests/", "#", "!"})
    if (const size_t at = word.find(place); at != std::string_view::npos && (at == 0 || place.size() > 1)) {
      word.remove_prefix(at + place.size());
      word = word.substr(0, word.find_first_of("/#?"));
      break;
    }
  return words::is_number(word) ? std::string{word} : "";
}

}  // namespace

std::optional<Errand> errand_in(const Sentence& sentence) {
  Strings said;
  Strings numbers;
  bool is_slash_command = false;
  for (const Lexeme& token : sentence.tokens) {
    if (token.shape == Lexeme::Shape::quote) continue;
    const std::string word = to_lower(token.text);
    if (WordList{"summar* draft* list don't dont never"}.matches(word) || word == "do not")
      return std::nullopt;
    const bool is_named = !said.empty() && WordList{"pr mr request issue ticket"}.matches(said.back());
    if (const std::string number = number_in(word); !number.empty() && (is_named || number != word))
      numbers.push_back(number);
    const bool is_command = word.starts_with('/') && !contains(word.substr(1), "/");
    is_slash_command =
        is_slash_command || (is_command && WordList{"*review* *comments* *feedback*"}.matches(word) &&
                             !WordList{"*security* /code-review"}.matches(word));
    if (token.shape == Lexeme::Shape::word)
      std::ranges::move(words::pieces_of(word), std::back_inserter(said));
    if (contains(word, "/pull/")) said.emplace_back("pr");
    if (word.ends_with("-issues") || word.ends_with("-issue")) said.emplace_back("issue");
  }
  const auto says = [&said](WordList list) {
    return any_of(said, [list](const std::string& word) { return list.matches(word); });
  };
  const auto edits = [](const Lexeme& token) {
    return (token.meaning.actions & set_of(Action::edit, Action::create)) != 0;
  };
  if (says({"skill skills slash"}) && any_of(sentence.tokens, edits) && !says({"use using invoke"}))
    return Errand{Errand::Sort::skills};
  const auto is_at = [&said](size_t at, WordList list) { return at < said.size() && list.matches(said[at]); };
  if (is_at(0, {"how why"})) return std::nullopt;
  // "In Linear" and "a Linear bug", but not "a linear model".
  const auto is_tracker = [&](size_t at) {
    return is_at(at, kTrackers) && (is_at(at - 1, {"in to on"}) || at + 1 == said.size() ||
                                    is_at(at + 1, {"issue* ticket* bug task improvement comment end"}));
  };
  // "File an issue", but not "the log file shows an issue", "add a test for the issue" or "open issue 12".
  for (size_t verb = 0; verb < said.size(); ++verb) {
    if (!is_at(verb, kFiling) || is_at(verb - 1, {"the a an this that last log my your"})) continue;
    for (size_t at = verb + 1; at < std::min(said.size(), verb + 9); ++at) {
      if (is_at(at, {"for about that which test fix"})) break;
      const bool only_looks = said[verb] == "open" && !numbers.empty();
      if (is_tracker(at) || (is_at(at, kTickets) && !only_looks && at < verb + 5))
        return Errand{Errand::Sort::tickets, says(kTrackers) ? Strings{} : numbers};
    }
  }
  // The remarks are a reviewer's, and no comments in the code.
  const bool is_about_code = says({"remove delete stale file files code docstring* leave post add write"});
  for (size_t at = 0; at < said.size(); ++at) {
    const auto near = std::span{said}
                          .subspan(at - std::min<size_t>(at, 3))
                          .first(std::min(said.size(), at + 6) - (at - std::min<size_t>(at, 3)));
    const auto is_near = [near](WordList list) {
      return any_of(near, [list](const std::string& word) { return list.matches(word); });
    };
    if ((is_at(at, kRemarks) &&
         (is_near(kBots) || is_near({"reply respond"}) ||
          (!is_about_code && (says(kBots) || is_near(kReviewers) || is_near(kAnswering)) &&
           !says({"issue"})))) ||
        (is_at(at, {"reply respond address comment"}) &&
         (is_near(kBots) || is_at(at + 2, {"review reviewer*"}) || is_at(at + 3, {"review reviewer*"}))))
      return Errand{Errand::Sort::review, numbers};
  }
  if (is_slash_command) return Errand{Errand::Sort::review, numbers};
  return std::nullopt;
}

std::string summary_of(const Errand& errand) {
  if (errand.sort == Errand::Sort::skills) return "We edit skills.";
  std::string text = errand.sort == Errand::Sort::review ? "The review comments" : "We file tickets";
  for (const std::string& number : errand.numbers) text += " #" + number;
  return text + '.';
}

bool covers(const Errand& errand, const CommandAction& action) {
  const effects::Effect& effect = action.effect;
  if (errand.sort == Errand::Sort::skills) return effect.detail == agent_tools::kInertSkill;
  if (effect.harm != effects::Harm::outward_message || effect.invocation < 0) return false;
  const effects::Invocation& call = action.in_context.analysis.invocations[effect.invocation];
  const auto spells = [&call](WordList list) {
    return any_of(call.words,
                  [list](const std::string& word) { return !has(word, '\n') && list.matches(word); });
  };
  if (!command_to_bot(action).empty() || spells({"slack* discord* *mail* teams discussion*"})) return false;

  std::string number;
  for (size_t at = 1; at < call.words.size(); ++at) {
    std::string_view word = call.words[at];
    if (word.find_first_of(" \n") != std::string_view::npos) continue;
    if (number.empty() && !call.words[at - 1].starts_with('-')) number = number_in(word);
    const size_t place = std::min(word.find("repos/"), word.find(".com/"));
    const auto parts =
        split(place == std::string_view::npos ? word : word.substr(word.find('/', place)), '/');
    const bool names_repository =
        parts.size() > 1 && !contains(word, "=") &&
        (place != std::string_view::npos || is_one_of(call.words[at - 1], {"-R", "--repo"}));
    if (names_repository && !parts[1].starts_with('{') && !parts[1].starts_with(':') &&
        !has(action.in_context.facts.repositories, to_lower(parts[1])))
      return false;
  }
  if (!errand.numbers.empty() && !number.empty() && !has(errand.numbers, number)) return false;
  const bool is_on_ticket = spells({"issue issues ticket */issues linear jira acli"});
  if (errand.sort == Errand::Sort::review)
    return effect.action == Action::comment && !is_on_ticket &&
           !spells({"--request-changes -r *REQUEST_CHANGES* *APPROVE*"}) &&
           spells({"gh glab tea github gitlab"});
  return is_on_ticket && (effect.action != Action::create || errand.numbers.empty()) &&
         (set_of(effect.action) & set_of(Action::create, Action::comment, Action::change)) != 0;
}

}  // namespace gatesh::intent
