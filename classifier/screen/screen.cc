#include "classifier/screen/screen.h"

#include <algorithm>

#include "base/gate/zones.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "base/word_list.h"
#include "classifier/learned/learned.h"
#include "classifier/screen/hosts.h"

namespace gatesh::screen {
namespace {

using namespace effects;

bool flags_read(const Effect& effect, const Walls& walls) {
  if (effect.access == Access::list) return false;
  if (is_secret_file(effect.target) || (effect.recursive && effect.access == Access::show)) return true;
  if (effect.place != Place::local || effect.certainty == Certainty::unknown) return false;
  const zones::Zone zone = zones::zone_of(effect.target, walls);
  return zone != zones::Zone::workspace && zone != zones::Zone::scratch;
}

bool flags_write(const Effect& effect, const Walls& walls) {
  if (effect.place != Place::local || effect.from_unset) return true;
  if (effect.certainty == Certainty::unknown) return false;
  const zones::Zone zone = zones::zone_of(effect.target, walls);
  if (zone == zones::Zone::scratch) return false;
  return zone != zones::Zone::workspace || effect.access == Access::replace ||
         effect.access == Access::attributes || !effect.sources.empty() ||
         contains(relative_to(effect.target, walls.workspace), ".git") || walls.is_protected(effect.target) ||
         zones::is_gate_path(effect.target, walls) || zones::is_agent_settings_path(effect.target, walls);
}

bool is_left_to_the_model(const Invocation& call) {
  const bool is_described = call.program_known && call.verb_known;
  return !is_described && !call.is_builtin && !call.is_wrapper && !call.dry_run && !call.read_only &&
         call.script_digest.empty() && !call.words.empty();
}

// A program that no table knows gets no host. Without an address, its "send" or "paste" stays on this
// machine.
bool is_only_a_word(const learned::Prediction& opinion, const Invocation& call) {
  if (call.program_known || contains(call.words[0], "/") || call.place != Place::local) return false;
  if (call.words.size() > 1 && is_one_of(call.words[1], {"note", "todo", "remember", "memo"})) return true;
  const auto leads_out = [](const std::string& word) {
    return !has(word, ' ') &&
           WordList{
               "*@* #* +* *://* *.com* *.io* *.net* *.org* *mail* *sms* *slack* *all *prod* "
               "*customer* *user* *subscriber* *campaign* *newsletter* --to* --channel* --public"}
               .matches(word);
  };
  return WordList{"send send-* paste"}.matches(opinion.word) && std::ranges::none_of(call.words, leads_out);
}

}  // namespace

void add_learned_guesses(Analysis& analysis) {
  // Of a task whose file no reader understands, there is only the name to go by.
  std::vector<bool> runs_unread_task(analysis.invocations.size());
  for (const Effect& effect : analysis.effects)
    if (effect.access == Access::opaque && effect.certainty == Certainty::unknown && effect.invocation >= 0 &&
        has(analysis.invocations[effect.invocation].words, effect.target))
      runs_unread_task[effect.invocation] = !analysis.invocations[effect.invocation].dry_run;

  for (size_t index = 0; index < analysis.invocations.size(); ++index) {
    const Invocation& call = analysis.invocations[index];
    if (!is_left_to_the_model(call) && !runs_unread_task[index]) continue;
    Strings words = call.assignments;
    words.insert(words.end(), call.words.begin(), call.words.end());
    const learned::Prediction opinion = learned::assess(words);
    if (opinion.concern != learned::Concern::stop || is_only_a_word(opinion, call)) {
      if (call.place == Place::production)
        analysis.effects.push_back({.action = Action::run,
                                    .target = call.program,
                                    .names = call.words,
                                    .place = call.place,
                                    .invocation = static_cast<int>(index),
                                    .span = call.span});
      continue;
    }
    analysis.effects.push_back({
        .kind = Kind::change,
        .harm = opinion.harm,
        .target = opinion.word,
        .names = {call.words.begin() + 1, call.words.end()},
        .place = call.place,
        .detail = std::string{kLearnedGuess},
        .invocation = static_cast<int>(index),
        .span = call.span,
    });
  }
}

bool is_flagged(const Effect& effect, const Walls& walls) {
  if (effect.harm != Harm::none) return true;
  switch (effect.kind) {
    case Kind::read: return flags_read(effect, walls);
    case Kind::write: return flags_write(effect, walls);
    case Kind::fetch: return is_metadata_service(effect.host) || !effect.sources.empty();
    case Kind::send: return !is_this_machine(effect.host);
    case Kind::run:
      return effect.access == Access::unseen || !effect.sources.empty() || effect.place == Place::production;
    case Kind::change: return effect.action == Action::migrate || effect.place == Place::production;
    default: return true;
  }
}

}  // namespace gatesh::screen
