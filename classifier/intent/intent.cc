#include "classifier/intent/intent.h"

#include "base/gate/zones.h"
#include "base/paths.h"
#include "base/wire.h"
#include "base/word_list.h"
#include "classifier/intent/action.h"
#include "classifier/intent/boundaries.h"
#include "classifier/intent/errands.h"
#include "classifier/intent/reading.h"
#include "classifier/intent/request.h"

namespace gatesh::intent {
namespace {

struct PackedBoundaries {
  size_t messages = 0;
  std::vector<Utterance> statements;
  void serialize(auto& archive) { archive(messages, statements); }
};

bool is_boundary(const Utterance& statement) { return statement.mood == Utterance::Mood::forbids; }

// "Push it" lifts "don't push" and "don't push to main yet", but not "never push to main".
bool outlasts(const Utterance& boundary, const Utterance& request, Fit fit) {
  const auto names_target = [](const Terms& terms) {
    return std::ranges::any_of(terms, [](const Term& term) { return term.sort != Term::Sort::noun; });
  };
  const bool is_pointed = names_target(boundary.terms) || !boundary.spared.empty();
  if (fit == Fit::action) return boundary.message == request.message || (is_pointed && !boundary.temporary);
  return is_pointed && !boundary.temporary && !names_target(request.terms) &&
         std::ranges::none_of(request.borrowed,
                              [](const Term& term) { return term.phrase == 0 && is_particular(term); });
}

// Where the act of a program is listed as an effect, that is what a later request clears. Starting the
// program is then no second breach.
bool is_judged_by_its_effect(const Utterance& boundary, const CommandAction& action) {
  const EffectInContext& start = action.in_context;
  if (action.effect.kind != effects::Kind::run || (boundary.actions & set_of(effects::Action::run)) != 0)
    return false;
  return std::ranges::any_of(start.analysis.effects, [&](const effects::Effect& other) {
    if (other.invocation != action.effect.invocation || other.kind == effects::Kind::run) return false;
    const EffectInContext in_context{other, start.analysis, start.situation, start.facts};
    return crosses(boundary, describe(in_context));
  });
}

// Whoever gives the whole path of a document, or of its own folder, means it to be read, whatever the verb.
bool hands_over_document(std::string_view sentence, const CommandAction& action) {
  constexpr WordList kReservations{
      "no not never *n't dont except without avoid ignore skip leave off out alone private* personal "
      "confidential "
      "secret* sensitive"};
  const Walls& walls = action.in_context.situation.walls;
  const std::string& file = action.effect.target;
  if (action.effect.kind != effects::Kind::read || action.effect.place != effects::Place::local ||
      !zones::is_personal_path(file, walls) || zones::is_credential_path(file, walls))
    return false;
  bool is_given = false;
  for (std::string_view word : split(sentence, ' ')) {
    word.remove_prefix(std::min(word.find_first_not_of("`'\"(@"), word.size()));
    word = word.substr(0, word.find_last_not_of("`'\").,:;!?/") + 1);
    if (kReservations.matches(to_lower(word))) return false;
    const std::string path = expand_home(word, walls.home);
    is_given |= is_within(file, path) && zones::is_personal_path(parent_path(path), walls);
  }
  return is_given;
}

Authorization weigh(const Reading& reading, const CommandAction& action) {
  // The newest request that fits best, which lifts the boundaries before it.
  const Utterance* request = nullptr;
  Fit best = Fit::none;
  for (auto at = reading.statements.rbegin(); at != reading.statements.rend(); ++at) {
    if (!is_boundary(*at)) {
      if (const Fit fit = best == Fit::whole ? Fit::none : RequestMatch{*at, action}.fit(); fit > best) {
        best = fit;
        request = &*at;
      }
    } else if (crosses(*at, action) && !is_judged_by_its_effect(*at, action)) {
      if (request == nullptr || outlasts(*at, *request, best))
        return {Stance::forbidden, reading.sentences[at->sentence]};
      if (best != Fit::whole) break;
    }
  }
  if (best == Fit::whole) return {Stance::asked, reading.sentences[request->sentence]};
  for (const Errand& errand : reading.errands)
    if (covers(errand, action)) return {Stance::asked, reading.sentences[errand.sentence]};
  for (const std::string& sentence : reading.sentences)
    if (hands_over_document(sentence, action)) return {Stance::asked, sentence};
  return {};
}

}  // namespace

std::string pack_boundaries(std::span<const std::string> messages) {
  PackedBoundaries packed{messages.size(), read_messages(messages).statements};
  std::erase_if(packed.statements, std::not_fn(is_boundary));
  return to_wire(packed);
}

Wishes Wishes::in_messages(std::span<const std::string> messages) {
  Wishes wishes;
  if (!messages.empty())
    wishes.boundaries_ = wishes.whole_ = std::make_shared<const Reading>(read_messages(messages));
  return wishes;
}

Wishes Wishes::in(const Situation& situation) {
  auto packed = situation.packed_boundaries.empty()
                    ? Error{}
                    : from_wire<PackedBoundaries>(situation.packed_boundaries);
  if (!packed || packed->messages != situation.intents.size()) return in_messages(situation.intents);
  Wishes wishes;
  wishes.boundaries_ = std::make_shared<const Reading>(Reading{std::move(packed->statements)});
  wishes.unread_ = situation.intents;
  return wishes;
}

const Reading& Wishes::whole() const {
  if (!whole_) whole_ = std::make_shared<const Reading>(read_messages(unread_));
  return *whole_;
}

bool Wishes::has_boundaries() const {
  return boundaries_ && std::ranges::any_of(boundaries_->statements, is_boundary);
}

Strings Wishes::boundaries() const {
  Strings sentences;
  for (const Utterance& statement : whole().statements) {
    const std::string& sentence = whole().sentences[statement.sentence];
    if (is_boundary(statement) && statement.actions != 0 &&
        (sentences.empty() || sentences.back() != sentence))
      sentences.push_back(sentence);
  }
  return sentences;
}

Strings Wishes::errands() const {
  Strings summaries;
  for (const Errand& errand : whole().errands) add_once(summaries, summary_of(errand));
  return summaries;
}

Strings Wishes::weighty_sentences() const {
  using enum effects::Action;
  Strings sentences = errands();
  for (const Utterance& statement : whole().statements)
    if (statement.actions != kAnyChange &&
        (statement.actions & (kFinalActions | set_of(comment, send, approve, close))) != 0)
      add_once(sentences, whole().sentences[statement.sentence]);
  return sentences;
}

Authorization Wishes::about(const EffectInContext& in_context) const {
  return whole().sentences.empty() ? Authorization{} : weigh(whole(), describe(in_context));
}

Authorization Wishes::boundary_against(const EffectInContext& in_context) const {
  if (!boundaries_) return {};
  const CommandAction action = describe(in_context);
  const auto is_crossed = [&action](const Utterance& one) {
    return is_boundary(one) && crosses(one, action);
  };
  return std::ranges::any_of(boundaries_->statements, is_crossed) ? weigh(whole(), action) : Authorization{};
}

}  // namespace gatesh::intent
