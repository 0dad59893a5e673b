// Simple commands: assignments, expansion, and finding what the first word names.
#include "base/paths.h"
#include "classifier/effects/call.h"
#include "classifier/effects/expand.h"
#include "classifier/effects/programs/made_things.h"
#include "classifier/effects/programs/programs.h"

namespace gatesh::effects {
namespace {

// Whether the command has set a variable that makes a program load or start other code.
bool has_hijacking_variable(const State& state) {
  constexpr std::string_view kNames[] = {"PATH",
                                         "LD_*",
                                         "BASH_ENV",
                                         "ENV",
                                         "BASH_FUNC_*",
                                         "NODE_OPTIONS",
                                         "PYTHONSTARTUP",
                                         "PYTHONHOME",
                                         "PERL5OPT",
                                         "RUBYOPT",
                                         "JAVA_TOOL_OPTIONS",
                                         "GIT_EXEC_PATH",
                                         "GIT_SSH",
                                         "GIT_SSH_COMMAND",
                                         "GIT_EXTERNAL_DIFF",
                                         "GIT_ASKPASS",
                                         "GIT_PROXY_COMMAND",
                                         "GIT_CONFIG*",
                                         "SSH_ASKPASS",
                                         "npm_config_script_shell",
                                         "MAKEFILES",
                                         "LESSOPEN"};
  return std::ranges::any_of(kNames, [&state](std::string_view name) {
    return name.ends_with('*') ? state.variables.has_prefix(name.substr(0, name.size() - 1))
                               : state.variables.find(name) != nullptr;
  });
}

// Their arguments of the form NAME=value are expanded as assignments are.
bool is_declaration(const shell::Word& word) {
  return word.parts.size() == 1 &&
         is_one_of(word.parts[0].text, {"export", "declare", "typeset", "local", "readonly"});
}

bool is_assignment_word(const shell::Word& word) {
  return !word.parts.empty() && !word.parts[0].quoted && contains(word.parts[0].text, "=");
}

// An array's items travel to `declare` inside one word, with a NUL before each.
Value expand_declared(Walker& walker, State& state, const shell::Word& word) {
  if (word.parts.back().kind != shell::Part::Kind::array) return expand_whole(walker, state, word);
  Values items{Value::of(word.parts[0].text)};
  for (const shell::Word& item : word.parts.back().words) expand_word(walker, state, item, items);
  return join_values(items, std::string_view{"\0", 1});
}

void fill_in(Invocation& invocation, Words words, const State& state, const Frame& context) {
  if (words[0].known || !contains(file_name(words[0].text), kGap))
    invocation.program = file_name(words[0].text);
  invocation.words.reserve(words.size());
  for (const Value& word : words) {
    invocation.words.push_back(word.known && word.from_unset && word.marks.empty() ? word.text
                                                                                   : word.shown());
    invocation.words_known &= word.known;
  }
  if (invocation.written.empty()) invocation.written = invocation.words;
  invocation.normal = invocation.words;
  if (!invocation.program.empty()) invocation.normal[0] = invocation.program;
  invocation.folder = state.folder;
  invocation.parent = context.invocation;
  invocation.span = context.span;
  invocation.place = context.place;
  invocation.in_text = context.in_text;
  invocation.hijacked = has_hijacking_variable(state) || context.is_behind_unknown_program;
}

void restore(State& state, const std::map<std::string, std::optional<Variable>>& outer) {
  for (const auto& [name, variable] : outer) {
    if (variable)
      state.variables.edit(name) = *variable;
    else
      state.variables.erase(name);
  }
}

}  // namespace

void Walker::visit(const shell::Simple& simple, States& states) {
  State& state = states[0];
  Invocation invocation;
  Values words;
  words.reserve(simple.words.size());
  const bool declares = !simple.words.empty() && is_declaration(simple.words[0]);
  for (const shell::Word& word : simple.words) {
    invocation.written.emplace_back(source_of(word.span));
    if (declares && is_assignment_word(word))
      words.push_back(expand_declared(*this, state, word));
    else
      expand_word(*this, state, word, words);
  }
  std::map<std::string, std::optional<Variable>> outer;
  const size_t invocations_before = invocations.size();
  for (const shell::Assignment& assignment : simple.assignments) {
    const Variable* before = state.variables.find(assignment.name);
    if (!words.empty())
      outer.try_emplace(assignment.name, before != nullptr ? std::optional{*before} : std::nullopt);
    assign(state, assignment);
    if (words.empty()) continue;
    Variable& variable = state.variables.edit(assignment.name);
    variable.exported = true;
    invocation.assignments.push_back(
        concat(assignment.name, "=", variable.items.empty() ? "" : variable.items[0].shown()));
  }
  if (words.empty() && invocations.size() == invocations_before) state.outcome = Outcome::success;

  run_words(std::move(words), std::move(invocation), Lookup::everything, states);
  for (State& after : states) restore(after, outer);
}

void Walker::run_words(Values words, Invocation record, Lookup lookup, States& states) {
  if (words.empty() || !spend(words.size() / 4)) return;
  const Scope scope{*this};
  if (++context.depth > kMaxDepth) return pass_limit("nesting");
  Invocation& invocation = invocations.emplace_back(std::move(record));
  fill_in(invocation, words, states[0], context);
  context.invocation = static_cast<int>(invocations.size()) - 1;
  states[0].outcome = Outcome::either;

  const std::string& name = words[0].text;
  if (lookup == Lookup::everything && !has(expanding_aliases_, name)) {
    // A function that the caller's shell exported.
    if (const auto body = situation.environment.find(concat("BASH_FUNC_", name, "%%"));
        body && states[0].definitions.find(name) == nullptr) {
      const bool in_text = std::exchange(context.in_text, false);
      run_text(Value::of(concat(name, " ", *body)), states);
      context.in_text = in_text;
    }
    if (const Definition* definition = states[0].definitions.find(name)) {
      invocation.is_builtin = invocation.is_wrapper = invocation.program_known = invocation.verb_known = true;
      return run_definition(Definition{*definition}, std::move(words), states);
    }
  }
  Call call{*this, states, words, invocation};
  const Handler* builtin = lookup == Lookup::programs_only ? nullptr : find_builtin(name);
  if (builtin == nullptr) {
    run_program(call);
    forget_things_if_names_move(call);
    return split_on_making(states);
  }
  invocation.is_builtin = invocation.program_known = invocation.verb_known = true;
  invocation.read_only = builtin->only_reads;
  if (is_one_of(name, {"test", "[", "unset", "wait"}))
    for (const Value& word : call.arguments) expand_if_element(*this, states[0], word);
  builtin->describe(call);
}

void Walker::run_definition(const Definition& definition, Values words, States& states) {
  const Scope scope{*this};
  const std::string name = words[0].text;
  if (definition.body == nullptr) {
    // bash expands aliases only when told to, so the name's usual meaning is followed as well.
    States usual = states;
    expanding_aliases_.push_back(name);
    run_words(words, {}, Lookup::skip_functions, usual);
    Value text = definition.replacement;
    for (const Value& word : words_from(words, 1)) text.append(word.with_text(" " + shell_quote(word.text)));
    run_text(text, states);
    expanding_aliases_.pop_back();
    std::ranges::move(usual, std::back_inserter(states));
    return;
  }
  const auto running = std::ranges::count(running_functions_, definition.body);
  if (running > 0 && context.concurrent && words.size() == 1) {
    emit({.kind = Kind::change,
          .harm = Harm::process_kill,
          .action = Action::run,
          .target = "copies of itself without end",
          .safer = "give the function a case in which it returns"});
    return;
  }
  // One further call with unknown arguments stands for all the deeper ones.
  if (running > 1) return;
  if (running == 1) std::ranges::fill(words, Value::unknown());
  const Values parameters = states[0].parameters;
  words[0] = parameters.empty() ? Value{} : parameters[0];
  states[0].parameters = std::move(words);
  context.source_is_command &= definition.source.data() == context.source.data();
  context.source = definition.source;
  context.in_text = definition.in_text;
  running_functions_.push_back(definition.body);
  locals.emplace_back();
  run(*definition.body, states);
  for (State& state : states) {
    if (state.flow == Flow::returning) state.flow = Flow::running;
    state.parameters = parameters;
    restore(state, locals.back());
  }
  locals.pop_back();
  running_functions_.pop_back();
}

}  // namespace gatesh::effects
