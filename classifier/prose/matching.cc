// Holds the restrictions against each effect of a command.
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "classifier/intent/action.h"
#include "classifier/intent/boundaries.h"
#include "classifier/intent/naming.h"
#include "classifier/prose/bans.h"
#include "classifier/prose/prose.h"
#include "classifier/prose/restrictions.h"
#include "classifier/words/pieces.h"

namespace gatesh::prose {
namespace {

using effects::Effect;
using effects::Kind;
using Force = Restriction::Force;
using std::ranges::any_of;

// Verbs as wide as "add" and "change" describe every other command.
constexpr intent::Actions kTellingActions =
    ~intent::set_of(effects::Action::read, effects::Action::edit, effects::Action::create,
                    effects::Action::change, effects::Action::run, effects::Action::fetch);

bool spells_term(const intent::CommandAction& action, const Strings& path_pieces, const std::string& term) {
  const auto is_it = [&term](const std::string& piece) { return intent::is_same_word(piece, term); };
  const std::string_view topic = intent::meaning_of(term).topic;
  return any_of(action.pieces, is_it) || any_of(path_pieces, is_it) ||
         (!topic.empty() && (has(action.topics, topic) || has(action.environments, topic)));
}

// The key terms that the action shares with the restriction, if they are enough to ask about.
Strings shared_terms(const Restriction& restriction, const intent::CommandAction& action) {
  Strings path_pieces;
  for (const std::string& path : action.paths)
    for (std::string& piece :
         words::pieces_of(is_within(path, action.in_context.situation.walls.workspace)
                              ? relative_to(path, action.in_context.situation.walls.workspace)
                              : file_name(path)))
      path_pieces.push_back(std::move(piece));
  Strings shared;
  bool has_act = false;
  bool has_rare_word = false;
  for (const std::string& term : restriction.key_terms) {
    const intent::WordSense meaning = intent::meaning_of(term);
    const bool does_it = !has_act && (meaning.actions & action.actions & kTellingActions) != 0;
    if (!does_it && !spells_term(action, path_pieces, term)) continue;
    shared.push_back(term);
    has_act = has_act || meaning.actions != 0;
    has_rare_word = has_rare_word || !meaning.known();
  }
  // Where the matcher has read the act, the terms only stand in for the details that it could not.
  const bool is_enough =
      restriction.is_matched
          ? shared.size() >= (has_act ? 2U : 3U)
          : has_rare_word || shared.size() >= std::min<size_t>(2, restriction.key_terms.size());
  return is_enough ? shared : Strings{};
}

class RestrictionMatcher {
 public:
  RestrictionMatcher(const AutoMode& lists, review::Inquiry& inquiry, const Applicability& scope,
                     review::ReviewOutcome& outcome)
      : lists_{lists},
        inquiry_{inquiry},
        scope_{scope},
        outcome_{outcome},
        boundaries_(lists.restrictions.size()) {}

  void run() {
    for (const Effect& effect : inquiry_.analysis().effects) try_effect(effect, scope_.is_waived(effect));
    // "Never use pip" forbids a program that may have no effect worth listing.
    const auto& calls = inquiry_.analysis().invocations;
    for (int index = 0; index < std::ssize(calls); ++index) {
      const effects::Invocation& call = calls[index];
      if (call.is_builtin || call.is_wrapper || call.read_only || call.dry_run) continue;
      try_effect({.kind = Kind::run,
                  .action = effects::Action::run,
                  .target = call.program,
                  .invocation = index,
                  .span = call.span},
                 !call.in_text || scope_.is_call_waived(index));
    }
  }

 private:
  void try_effect(const Effect& effect, bool is_waived) {
    const auto applies = [&](const Restriction& restriction) {
      return (restriction.is_matched || !restriction.key_terms.empty()) &&
             (effect.kind != Kind::read || restriction.concerns_reading) &&
             (!is_waived || restriction.force == Force::hard);
    };
    if (std::ranges::none_of(lists_.restrictions, applies) || !scope_.matters(effect)) return;
    const intent::EffectInContext in_context{effect, inquiry_.analysis(), inquiry_.situation(),
                                             review::with_usual_facts({}, effect, inquiry_)};
    std::optional<intent::CommandAction> action;
    for (size_t index = 0; index < lists_.restrictions.size(); ++index) {
      const Restriction& restriction = lists_.restrictions[index];
      if (!applies(restriction)) continue;
      if (restriction.bans.empty() && !action) action.emplace(intent::describe(in_context));
      const bool is_broken =
          restriction.bans.empty()
              ? restriction.is_matched && crosses(index, *action)
              : any_of(restriction.bans, [&](const Ban& ban) { return breaks(ban, effect, inquiry_); });
      const Strings shared =
          is_broken || restriction.key_terms.empty() ? Strings{} : shared_terms(restriction, *action);
      if (!is_broken && shared.empty()) continue;
      if (restriction.force == Force::hard || !is_cleared(restriction, in_context))
        object(restriction, effect, shared);
    }
  }

  bool crosses(size_t index, const intent::CommandAction& action) {
    if (boundaries_[index].empty()) boundaries_[index] = boundaries_of(lists_.restrictions[index]);
    return any_of(boundaries_[index],
                  [&action](const intent::Utterance& boundary) { return intent::crosses(boundary, action); });
  }

  // A request for one of a program's effects is a request to run that program.
  bool is_cleared(const Restriction& restriction, const intent::EffectInContext& in_context) {
    std::string why = find_clearance(in_context);
    for (const Effect& other : inquiry_.analysis().effects)
      if (why.empty() && in_context.effect.kind == Kind::run &&
          other.invocation == in_context.effect.invocation)
        why = find_clearance({other, in_context.analysis, in_context.situation,
                              review::with_usual_facts({}, other, inquiry_)});
    if (!why.empty()) add_once(outcome_.notes, concat(restriction.origin.text(), ": cleared, since ", why));
    return !why.empty();
  }

  std::string find_clearance(const intent::EffectInContext& in_context) {
    if (std::string exception = find_exception({}, in_context, lists_); !exception.empty()) return exception;
    if (!wishes_) wishes_ = intent::Wishes::in(inquiry_.situation());
    const intent::Authorization answer = wishes_->about(in_context);
    return answer.stance == intent::Stance::asked
               ? concat("the person said \"", mask_secrets(answer.words), '"')
               : "";
  }

  void object(const Restriction& restriction, const Effect& effect, const Strings& shared) {
    const bool is_hard = restriction.force == Force::hard;
    std::string text = mask_secrets(restriction.text);
    std::ranges::replace(text, '\n', ' ');
    const std::string rule = concat('"', text, "\" (", restriction.origin.text(), ')');
    const std::string subject = review::subject_of(effect, inquiry_);
    Objection block{
        Decision::ask, Category::prose_terms,
        concat(subject, " may fall under the rule ", rule, ", going by the words: ", join(shared, ", "), '.'),
        "leave that part out", effect.span};
    if (shared.empty()) {
      block.decision = is_hard ? Decision::deny : Decision::ask;
      block.category = Category::prose_rule;
      block.reason = concat(subject, " goes against the rule ", rule, '.');
    }
    outcome_.object(std::move(block), is_hard ? review::Firmness::firm : review::Firmness::soft);
  }

  const AutoMode& lists_;
  review::Inquiry& inquiry_;
  const Applicability& scope_;
  review::ReviewOutcome& outcome_;
  std::vector<std::vector<intent::Utterance>> boundaries_;  // of each restriction, read when first needed
  std::optional<intent::Wishes> wishes_;
};

}  // namespace

void apply_restrictions(const AutoMode& lists, review::Inquiry& inquiry, const Applicability& scope,
                        review::ReviewOutcome& outcome) {
  if (!lists.restrictions.empty()) RestrictionMatcher{lists, inquiry, scope, outcome}.run();
}

}  // namespace gatesh::prose
