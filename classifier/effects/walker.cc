// The walker's records, and the entries of effects.h.
#include "classifier/effects/walker.h"

#include "base/paths.h"
#include "classifier/effects/call.h"
#include "classifier/effects/programs/programs.h"

namespace gatesh::effects {
namespace {

State first_state(const Situation& situation) {
  State state{.folder = situation.folder, .input = Value::unknown()};
  for (const std::string& argument : situation.arguments) state.parameters.push_back(Value::of(argument));
  if (state.parameters.empty()) state.parameters.push_back(Value::of("bash"));
  return state;
}

Analysis conclude(Walker& walker, States& states) {
  walker.finish_shell(states);
  for (const State& state : states) walker.show(state.output);
  return std::move(walker).finish();
}

}  // namespace

Effect& Walker::emit(Effect effect) {
  spend(1 + effect.sources.size() / 16);
  effect.invocation = context.invocation;
  effect.span = context.span;
  effect.redirection = context.redirecting;
  effect.elevated |= context.elevated;
  // On another machine, even its loopback and its files are remote.
  if (context.place != Place::local && effect.place <= context.place) {
    effect.place = context.place;
    if (effect.host.empty()) effect.host = context.host;
    add_once(effect.names, context.host);
  }
  // Code behind a guard such as `[ -n "$DIR" ]` is judged, but not as if the guard had failed to hold.
  if (context.unreachable && effect.from_unset) return dropped_effects_.emplace_back(std::move(effect));
  return effects_.emplace_back(std::move(effect));
}

Value Walker::from_source(Source source, Effect* effect) {
  Value value = Value::unknown();
  value.marks = {{.source = static_cast<int>(sources_.size())}};
  sources_.push_back({std::move(source), effect});
  return value;
}

std::vector<Source> Walker::sources_of(const Value& value) const {
  std::vector<Source> sources;
  for (const Mark& mark : value.marks)
    if (const Source& source = sources_[mark.source].source; sources.empty() || sources.back() != source)
      sources.push_back(source);
  return sources;
}

bool Walker::comes_from(const Value& value, Source::Origin origin) const {
  return std::ranges::any_of(value.marks,
                             [&](const Mark& mark) { return sources_[mark.source].source.origin == origin; });
}

void Walker::show(const Value& value) {
  for (const Mark& mark : value.marks) {
    Effect* const effect = sources_[mark.source].effect;
    if (effect == nullptr || !mark.legible) continue;
    effect->altered |= !mark.intact;
    if (effect->kind == Kind::read) {
      effect->access = Access::show;
    } else {
      effect->unprinted = false;
      effect->harm = Harm::secrets;
    }
  }
}

bool Walker::spend(size_t steps, size_t bytes) {
  steps_ += steps;
  bytes_ += bytes;
  if (steps_ > kMaxSteps) pass_limit("the number of steps");
  if (bytes_ > kMaxBytesHandled) pass_limit("the size of expanded text");
  return limit_passed_.empty();
}

void Walker::pass_limit(std::string_view what) {
  if (limit_passed_.empty()) limit_passed_ = concat("the command passes the limit on ", what);
}

Walker::Progress Walker::begin_script() {
  constexpr size_t kLongLooks = 2;
  constexpr size_t kShortLook = kMaxSteps / 50;
  Progress start{steps_, bytes_, effects_.size(), !limit_passed_.empty()};
  if (scripts_given_up.size() >= kLongLooks && steps_ < kMaxSteps / 2)
    start.steps_held_back = kMaxSteps - kShortLook - steps_;
  steps_ += start.steps_held_back;
  return start;
}

bool Walker::give_up_on_script(const std::string& digest, const Progress& start) {
  constexpr size_t kMaxScriptsGivenUp = 64;
  const bool is_spent = steps_ > kMaxSteps || bytes_ > kMaxBytesHandled;
  steps_ -= start.steps_held_back;
  const bool had_room = start.steps < kMaxSteps / 2 && start.bytes < kMaxBytesHandled / 2;
  if (!is_spent || !had_room || start.was_stopped || scripts_given_up.size() == kMaxScriptsGivenUp)
    return false;
  scripts_given_up.push_back(digest);
  for (size_t at = start.effects; at < effects_.size(); ++at) {
    const Effect& effect = effects_[at];
    if ((effect.certainty != Certainty::exact || effect.from_unset) && effect.harm != Harm::remote_code)
      guesses_.insert(&effect);
  }
  steps_ = start.steps;
  bytes_ = start.bytes;
  limit_passed_.clear();
  return true;
}

Analysis Walker::finish() && {
  Analysis analysis{.invocations = {std::make_move_iterator(invocations.begin()),
                                    std::make_move_iterator(invocations.end())},
                    .limit_passed = std::move(limit_passed_)};
  analysis.effects.reserve(effects_.size());
  for (Effect& effect : effects_)
    if (!guesses_.contains(&effect)) analysis.effects.push_back(std::move(effect));
  return analysis;
}

Analysis analyze(std::string_view command, const Situation& situation, ExtraTables extra) {
  const shell::Script script = shell::parse(command);
  Walker walker{situation, extra};
  walker.context.source = command;
  States states;
  states.push_back(first_state(situation));
  if (const Value file = Value::of(situation.environment.get("BASH_ENV")); !file.empty()) {
    const Walker::Scope scope{walker};
    walker.context.in_text = false;
    walker.run_words({Value::of("source"), file}, {}, Walker::Lookup::skip_functions, states);
  }
  walker.run(script.statements, states);
  Analysis analysis = conclude(walker, states);
  if (script.error)
    (script.error->over_limit ? analysis.limit_passed : analysis.syntax_error) = script.error->text();
  return analysis;
}

Analysis analyze_argv(const Strings& argv, const Situation& situation, ExtraTables extra) {
  Walker walker{situation, extra};
  walker.context.source_is_command = false;
  States states;
  states.push_back(first_state(situation));
  Values words;
  for (const std::string& word : argv) words.push_back(Value::of(word));
  walker.run_words(std::move(words), {}, Walker::Lookup::programs_only, states);
  return conclude(walker, states);
}

bool can_do_harm(std::string_view program, ExtraTables extra) {
  const Description description = describe(program, extra);
  if (description.extra != nullptr) return true;
  if (description.handler != nullptr) return !description.handler->only_reads;
  if (description.table == nullptr) return true;
  const auto only_reads = [](const tools::VerbRule& rule) {
    return !rule.action && rule.hosts.empty() &&
           std::ranges::all_of(rule.bindings, [](const tools::Binding& binding) {
             return binding.role <= tools::Role::shows;
           });
  };
  const tools::Table& table = *description.table;
  return !table.common.read_only || !only_reads(table.common) ||
         !std::ranges::all_of(table.rules, only_reads);
}

}  // namespace gatesh::effects
