// The builtins that set variables.
#include "classifier/effects/expand.h"
#include "classifier/effects/programs/programs.h"

namespace gatesh::effects {
namespace {

// Longer input is not followed line by line.
constexpr size_t kMaxFollowedBytes = size_t{32} << 10;

void make_local(Call& call, const std::string& name) {
  if (call.walker.locals.empty()) return;
  const Variable* outer = call.state().variables.find(name);
  if (call.walker.locals.back()
          .try_emplace(name, outer != nullptr ? std::optional{*outer} : std::nullopt)
          .second)
    call.state().variables.edit(name) = {};
}

void declare_variables(Call& call) {
  const Arguments arguments{call.arguments, {.stop_at = 1}};
  State& state = call.state();
  const bool exports = call.program() == "export";
  state.outcome = Outcome::success;
  if (arguments.positional.empty() && !arguments.has("-f|-F")) return call.print_environment();
  for (const Value& word : arguments.positional) {
    std::string name{variable_name(word.text)};
    if (arguments.has("-f|-F")) {
      if (state.definitions.find(name) != nullptr) state.definitions.edit(name).exported = true;
      continue;
    }
    if (arguments.has("-p")) {
      call.print(call.reworked(join_values(call.walker.variable(state, name).items)));
      continue;
    }
    const bool appends = name.ends_with('+');
    if (appends) name.pop_back();
    if (!exports && call.program() != "readonly" && !arguments.has("-g")) make_local(call, name);
    const bool has_value = contains(word.text, "=");
    const Value value = word.substr(word.text.find('=') + 1);
    Values items = appends || !has_value ? call.walker.variable(state, name).items : Values{};
    if (has_value && value.text.starts_with('\0'))
      std::ranges::move(split_value(value, std::string_view{"\0", 1}), std::back_inserter(items));
    else if (has_value && items.empty())
      items.push_back(arguments.has("-i|-u") ? either(value, Value::unknown())
                      : arguments.has("-l")  ? value.with_text(to_lower(value.text))
                                             : value);
    else if (has_value)
      items[0].append(value);
    if (arguments.has("-A") && !items.empty()) items = {either(join_values(items), Value::unknown())};
    call.walker.assign(state, name, std::move(items));
    Variable& variable = state.variables.edit(name);
    if (exports || arguments.has("-x")) variable.exported = !arguments.has("-n");
    variable.sparse |= arguments.has("-A");
    variable.reference |= !exports && arguments.has("-n");
  }
}

void unset_variables(Call& call) {
  const Arguments arguments{call.arguments};
  for (const Value& word : arguments.positional) {
    const std::string name = word.text.substr(0, word.text.find('['));
    if (arguments.has("-f"))
      call.state().definitions.erase(name);
    else
      call.walker.assign(call.state(), name, name == word.text ? Values{} : Values{Value::unknown()});
  }
  call.state().outcome = Outcome::success;
}

// What `read` or `mapfile` takes from, with any listing worked out.
Value input_for(Call& call, const Arguments& arguments) {
  const Value* descriptor = arguments.value("-u");
  if (descriptor == nullptr || descriptor->is("0")) return call.state().input.resolved();
  const Value* opened = call.state().descriptors.find(descriptor->text);
  return opened != nullptr ? opened->resolved() : Value::unknown();
}

char delimiter_of(const Arguments& arguments) {
  const Value* given = arguments.value("-d");
  return given == nullptr ? '\n' : given->text.c_str()[0];
}

void read_line(Call& call) {
  const Arguments arguments{call.arguments, {.values = "-a|-d|-i|-n|-N|-p|-t|-u"}};
  State& state = call.state();
  Value input = input_for(call, arguments);
  if (input.text.size() > kMaxFollowedBytes) input = state.input = either(input, Value::unknown());
  const char delimiter = delimiter_of(arguments);
  const size_t end = input.text.find(input.known ? delimiter : '\n');
  const bool is_followed = input.known && !arguments.has("-n|-N");
  Value line = input.substr(0, end);
  if (!is_followed && (input.known || (end != std::string::npos && end + 1 < input.text.size())))
    line = either(input, Value::unknown());
  if (!is_followed && line.known) line = either(line, Value::unknown());
  if (is_followed) {
    call.walker.spend(0, input.text.size());
    const std::string_view descriptor = arguments.text("-u");
    (descriptor.empty() || descriptor == "0" ? state.input : state.descriptors.edit(descriptor)) =
        end == std::string::npos ? Value{} : input.substr(end + 1);
    state.outcome = end == std::string::npos ? Outcome::failure : Outcome::success;
  }
  if (arguments.has("-n|-N|-d") || !call.walker.variable(state, "IFS").items.empty()) line = line.altered();
  const Values separators = call.walker.variable(state, "IFS").items;
  const Values fields = split_value(line, separators.empty() ? " \t" : separators[0].text);
  if (const Value* array = arguments.value("-a")) return call.walker.assign(state, array->text, fields);
  if (arguments.positional.empty()) call.walker.assign(state, "REPLY", {line});
  for (size_t i = 0; i < arguments.positional.size(); ++i) {
    const Words rest = words_from(fields, i);
    Value value = i + 1 == arguments.positional.size() || rest.empty() ? join_values(rest) : rest[0];
    if (!line.known && arguments.positional.size() > 1) value = either(line, Value::unknown());
    call.walker.assign(state, arguments[i], {std::move(value)});
  }
}

void read_lines(Call& call) {
  const Arguments arguments{call.arguments, {.values = "-d|-n|-O|-s|-u|-C|-c"}};
  const Value input = input_for(call, arguments);
  if (const Value* callback = arguments.value("-C")) call.run_shell(*callback);
  const char delimiter = input.known ? delimiter_of(arguments) : '\n';
  call.walker.assign(call.state(), arguments.positional.empty() ? "MAPFILE" : arguments[0],
                     split_value(input, {&delimiter, 1}));
}

void read_option(Call& call) {
  if (call.arguments.size() < 2) return;
  if (call.state().parameters.size() < 2 && call.arguments.size() == 2)
    call.state().outcome = Outcome::failure;
  call.walker.assign(call.state(), call.arguments[1].text, {Value::unknown()});
}

void calculate(Call& call) {
  shell::Word expression;
  expression.parts.push_back({.quoted = true, .text = join_values(call.arguments).text});
  expand_arithmetic(call.walker, call.state(), expression);
}

// `compgen` runs a command for -C and a function for -F, and expands the list of -W.
void list_completions(Call& call) {
  const Arguments arguments{call.arguments, {.values = "-A|-C|-F|-G|-o|-P|-S|-W|-X"}};
  for (const Value& list : arguments.values("-W")) expand_again(call.walker, call.state(), list);
  call.print(call.derived_from({}));
  for (const Value& code : arguments.values("-C|-F")) {
    const ChildProcess child{call};
    call.walker.run_text(code, call.states);
  }
}

constexpr Handler kVariableBuiltins[] = {
    {"compgen", list_completions, true},
    {"export|declare|typeset|local|readonly", declare_variables, true},
    {"unset", unset_variables, true},
    {"read", read_line, true},
    {"mapfile|readarray", read_lines, true},
    {"getopts", read_option, true},
    {"let", calculate, true},
};

}  // namespace

std::span<const Handler> variable_handlers() { return kVariableBuiltins; }

}  // namespace gatesh::effects
