#include "classifier/effects/call.h"

namespace gatesh::effects {

Effect& Call::harm(Harm category, Action action, std::string_view target, std::string_view safer) {
  Kind kind = Kind::change;
  if (category == Harm::outward_message) kind = Kind::message;
  if (category == Harm::process_kill) kind = Kind::signal;
  if (category == Harm::privilege) kind = Kind::privilege;
  if (category == Harm::remote_code) kind = Kind::run;
  if (category == Harm::exfiltration) kind = Kind::send;
  return emit({.kind = kind,
               .harm = category,
               .action = action,
               .target = std::string{target},
               .names = {std::string{target}},
               .detail = program(),
               .safer = std::string{safer}});
}

Value Call::take_input() {
  Value& input = state().input;
  // Of unknown input, some may be left for the next reader.
  return input.known ? std::exchange(input, {}) : input;
}

Value Call::derived_from(const Value& data) {
  Value output = Value::unknown();
  for (const Mark& mark : data.marks)
    if (output.marks.empty() || output.marks.back().source != mark.source)
      output.marks.push_back({.source = mark.source, .legible = false});
  output.append(walker.from_source({Source::Origin::program, program()}).with_text(""));
  return output;
}

Value Call::reworked(const Value& data) { return lines_of(data).altered(); }

Value Call::lines_of(const Value& data) {
  Value output = walker.from_source({Source::Origin::program, program()});
  output.add_marks(data);
  return output;
}

void Call::print_environment() {
  const Source source{Source::Origin::environment, ""};
  Effect& effect = emit({.kind = Kind::reveal,
                         .action = Action::reveal,
                         .target = "the environment",
                         .sources = {source},
                         .unprinted = true});
  print_verbatim(walker.from_source(source, &effect));
}

Effect& Call::print_secret(std::string_view what, std::string_view safer) {
  Effect& effect = harm(Harm::secrets, Action::reveal, what, safer);
  effect.kind = Kind::reveal;
  effect.unprinted = true;
  print(walker.from_source({Source::Origin::secret, std::string{what}}, &effect));
  return effect;
}

ChildProcess::ChildProcess(Call& call) : call_{call}, scope_{call.walker} {
  Value output = std::exchange(call.state().output, {});
  parent_ = call.state();
  parent_.output = std::move(output);
  parent_.files = {};  // they come back from the child, which can then change them without a copy
}

ChildProcess::~ChildProcess() {
  absorb(parent_, std::exchange(call_.states, {}));
  call_.states.push_back(std::move(parent_));
}

void ChildProcess::export_variable(std::string_view name, Value value) {
  call_.state().variables.edit(name) = {.items = {std::move(value)}, .exported = true};
}

void ChildProcess::move_to(Place place, std::string_view host) {
  Frame& context = call_.walker.context;
  context.place = std::max(context.place, place);
  context.host = host;
  State& state = call_.state();
  state.folder.clear();
  state.variables = {};
  state.environment_cleared = true;
}

}  // namespace gatesh::effects
