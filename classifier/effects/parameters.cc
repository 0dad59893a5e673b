// Variables and `${…}`.
#include <charconv>

#include "base/secrets/secrets.h"
#include "base/url.h"
#include "classifier/effects/destination.h"
#include "classifier/effects/expand.h"

namespace gatesh::effects {
namespace {

// Trying a pattern at every position is quadratic, so a longer value becomes unknown instead.
constexpr size_t kMaxEditedBytes = 512;

std::optional<long> parse_integer(std::string_view text) {
  text = trim(text);
  long number = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (problem != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

Value unknown_like(const Value& value) {
  Value result = Value::unknown();
  result.marks = value.marks;
  return result.altered();
}

// What bash sets by itself.
std::optional<Value> shell_variable(const State& state, std::string_view name) {
  Value value = Value::unknown();
  if (name == "PWD") return state.folder.empty() ? value : Value::of(state.folder);
  if (name == "BASH_SOURCE") return state.parameters.empty() ? Value{} : state.parameters[0];
  if (name == "#")
    return std::ranges::all_of(state.parameters, &Value::known)
               ? Value::of(concat(std::max<size_t>(state.parameters.size(), 1) - 1))
               : value;
  if (name == "?" && state.outcome == Outcome::success) return Value::of("0");
  value.own = is_one_of(name, {"!", "$", "BASHPID"});
  value.fresh =
      value.own || is_one_of(name, {"RANDOM", "SRANDOM", "EPOCHSECONDS", "EPOCHREALTIME", "SECONDS"});
  if (value.fresh || (name.starts_with("BASH") && name != "BASH_ENV") || name.ends_with("_PID") ||
      is_one_of(name, {"?",          "-",        "_",        "SHLVL",  "SHELLOPTS", "GROUPS",   "PPID",
                       "UID",        "EUID",     "HOSTNAME", "OSTYPE", "HOSTTYPE",  "MACHTYPE", "LINENO",
                       "PIPESTATUS", "FUNCNAME", "OPTARG",   "OPTIND", "REPLY",     "COPROC"}))
    return value;
  return std::nullopt;
}

// A secret's value never enters the analysis, so none can turn up in a verdict. A URL keeps where it leads.
Value without_secret(std::string_view text) {
  const Url address = parse_address(text);
  if (address.scheme.empty()) return Value::unknown();
  Value url = Value::of(make_url(address.scheme, address.host, address.port));
  url.append(address.scheme.starts_with("http") ? Value::under("") : Value::of(address.path));
  return url;
}

std::string_view follow_reference(const State& state, std::string_view name) {
  const Variable* variable = state.variables.find(name);
  return variable != nullptr && variable->reference && !variable->items.empty() ? variable->items[0].text
                                                                                : name;
}

Values look_up(Walker& walker, State& state, const std::string& name,
               const std::optional<shell::Word>& subscript) {
  if (name == "@" || name == "*") {
    const Words arguments = words_from(state.parameters, 1);
    return {arguments.begin(), arguments.end()};
  }
  if (const auto position = parse_integer(name); position && *position >= 0) {
    // An unknown word may have been any number of parameters.
    const auto index = static_cast<size_t>(*position);
    if (index < state.parameters.size()) return {state.parameters[index]};
    return state.parameters.empty() || state.parameters.back().known ? Values{}
                                                                     : Values{state.parameters.back()};
  }
  Variable variable = walker.variable(state, name);
  const auto written = subscript ? shell::literal_text(*subscript) : "0";
  if (written == "@" || written == "*") return std::move(variable.items);
  const auto index = subscript ? parse_integer(expand_arithmetic(walker, state, *subscript).text) : 0;
  if (variable.items.empty()) return {};
  if (variable.sparse || !index || !variable.items.back().known) {
    for (const Value& item : variable.items) variable.items[0] = either(variable.items[0], item);
    return {variable.items[0]};
  }
  const auto at = static_cast<size_t>(*index < 0 ? *index + std::ssize(variable.items) : *index);
  return at < variable.items.size() ? Values{variable.items[at]} : Values{};
}

// ${x#p}, ${x##p}, ${x%p}, ${x%%p}
std::string strip(const std::string& text, const std::string& pattern, std::string_view operation) {
  for (size_t step = 0; step <= text.size(); ++step) {
    const size_t length = operation.size() == 2 ? text.size() - step : step;
    if (operation[0] == '#' && matches_glob(pattern, text.substr(0, length))) return text.substr(length);
    if (operation[0] == '%' && matches_glob(pattern, text.substr(text.size() - length)))
      return text.substr(0, text.size() - length);
  }
  return text;
}

// ${x/p/r}, ${x//p/r}, ${x/#p/r}, ${x/%p/r}
std::string replace(const std::string& text, const std::string& pattern, const std::string& replacement,
                    std::string_view operation) {
  if (operation == "/#" || operation == "/%") {
    const std::string rest = strip(text, pattern, operation == "/#" ? "##" : "%%");
    if (rest == text && !pattern.empty()) return text;
    return operation == "/#" ? replacement + rest : rest + replacement;
  }
  std::string result;
  for (size_t start = 0; start < text.size();) {
    size_t length = matches_glob(pattern + "*", text.substr(start)) ? text.size() - start : 0;
    while (length > 0 && !matches_glob(pattern, text.substr(start, length))) --length;
    result += length > 0 ? replacement : text.substr(start, 1);
    start += std::max<size_t>(length, 1);
    if (length > 0 && operation == "/") return result + text.substr(start);
  }
  return result;
}

// ${x:offset:length}, of a string or a list.
template <typename Sequence>
std::optional<Sequence> slice(const Sequence& whole, std::string_view operand) {
  const size_t colon = operand.find(':');
  const long size = std::ssize(whole);
  const auto offset = parse_integer(operand.substr(0, colon));
  const auto length = colon == std::string_view::npos ? size : parse_integer(operand.substr(colon + 1));
  if (!offset || !length) return std::nullopt;
  const long first = std::clamp(*offset < 0 ? size + *offset : *offset, 0L, size);
  const long last = std::clamp(*length < 0 ? size + *length : first + std::min(*length, size), first, size);
  return Sequence(whole.begin() + first, whole.begin() + last);
}

Value edit(const Value& value, std::string_view operation, const Value& operand, const Value& replacement) {
  // Trimming the end of some file's name leaves it in the same folder.
  if (!value.known && operation == "%" && value.text.ends_with(kGap) && !contains(operand.text, "/"))
    return value;
  // A token's first few letters say only what kind it is.
  if (!value.known && operation == ":" &&
      tools::matches("0:1|0:2|0:3|0:4|0:5|0:6|0:7|0:8|:4", operand.text)) {
    Value start = unknown_like(value);
    for (Mark& mark : start.marks) mark.legible = false;
    return start;
  }
  if (!value.known || !operand.known || !replacement.known || value.text.size() > kMaxEditedBytes)
    return unknown_like(value);
  if (operation[0] == '#' || operation[0] == '%')
    return value.with_text(strip(value.text, operand.text, operation));
  if (operation[0] == '/')
    return value.with_text(replace(value.text, operand.text, replacement.text, operation));
  if (operation == ",," && operand.empty()) return value.with_text(to_lower(value.text));
  if (operation == ":")
    if (const auto part = slice(value.text, operand.text)) return value.with_text(*part);
  return unknown_like(value);
}

// ${x:-word}, ${x:=word}, ${x:?word}, ${x:+word} and the same without the colon.
Values choose(Walker& walker, State& state, const shell::Parameter& parameter, Values items) {
  const bool undecided = items.size() == 1 && items[0].text == kGap && !items[0].known;
  const bool missing =
      items.empty() || (parameter.operation[0] == ':' && items.size() == 1 && items[0].empty());
  const char operation = parameter.operation.back();
  if (operation == '+' && missing) return {};
  if (operation != '+' && !missing && !undecided) return items;
  const Value word = expand_whole(walker, state, parameter.operand);
  if (undecided) return {operation == '+' ? unknown_like(word) : either(items[0], word)};
  if (operation == '=') walker.assign(state, parameter.name, {word});
  if (operation != '?') return {word};
  walker.context.unreachable = true;
  return {Value{.from_unset = true}};
}

}  // namespace

Variable Walker::variable(const State& state, std::string_view name) {
  name = follow_reference(state, name);
  if (const Variable* own = state.variables.find(name)) return *own;
  if (auto value = shell_variable(state, name)) return {.items = {std::move(*value)}};
  if (context.place != Place::local) return {.items = {name == "HOME" ? Value::of("~") : Value::unknown()}};
  const auto withheld = situation.withheld.find(name);
  const auto inherited = withheld ? withheld : situation.environment.find(name);
  if (inherited && !state.environment_cleared)
    return {.items = {setting_value(name, *inherited)}, .exported = true};
  // Nobody means a secret to be empty, so a missing one is taken to be there.
  if (is_secret_name(name)) return {.items = {setting_value(name, "")}, .exported = true};
  return state.any_variable_may_be_set ? Variable{.items = {Value::unknown()}} : Variable{};
}

Value Walker::setting_value(std::string_view name, std::string_view text) {
  Value value = Value::of(text);
  if (situation.withheld.find(name) || (text.empty() ? is_secret_name(name) : looks_secret(name, text))) {
    Effect& use = emit({.kind = Kind::reveal,
                        .action = Action::reveal,
                        .target = std::string{name},
                        .names = {std::string{name}},
                        .unprinted = true});
    value = without_secret(text);
    value.add_marks(from_source({Source::Origin::variable, std::string{name}}, &use));
    value.written = concat("$", name);
  }
  return value;
}

Value Walker::exported(const State& state, std::string_view name) const {
  if (const Variable* own = state.variables.find(name))
    return own->exported && !own->items.empty() ? own->items[0] : Value{};
  if (state.environment_cleared) return {};
  const auto withheld = situation.withheld.find(name);
  if (!withheld) return Value::of(situation.environment.get(name));
  Value value = without_secret(*withheld);
  value.written = concat("$", name);
  return value;
}

void Walker::assign(State& state, std::string_view name, Values items) {
  const std::string target{follow_reference(state, name)};
  if (contains(target, kGap)) state.any_variable_may_be_set = true;
  // Too many things may later take a value for a name or a number, so it is judged as it is stored.
  if (contains(target, "[")) expand_if_element(*this, state, Value::of(target));
  for (const Value& item : items) (target == "PS4" ? expand_again : expand_if_element)(*this, state, item);
  const bool is_new = state.variables.find(target) == nullptr;
  Variable& variable = state.variables.edit(target);
  variable.items = std::move(items);
  variable.exported |=
      state.export_all || (is_new && (situation.environment.find(target) || situation.withheld.find(target)));
}

void Walker::assign(State& state, const shell::Assignment& assignment) {
  const auto& parts = assignment.value.parts;
  const bool is_array = parts.size() == 1 && parts[0].kind == shell::Part::Kind::array;
  Values items =
      assignment.append || assignment.subscript ? variable(state, assignment.name).items : Values{};
  if (assignment.subscript) expand_arithmetic(*this, state, *assignment.subscript);
  if (is_array) {
    for (const shell::Word& word : parts[0].words) expand_word(*this, state, word, items);
  } else if (Value value = expand_whole(*this, state, assignment.value);
             items.empty() || assignment.subscript) {
    items.push_back(std::move(value));
  } else {
    items[0].append(value);
  }
  spend(items.size());
  const bool sparse = assignment.subscript || (is_array && !items.empty() && items[0].text.starts_with('['));
  if (is_array && sparse) items = {unknown_like(join_values(items))};
  assign(state, assignment.name, std::move(items));
  if (sparse) state.variables.edit(assignment.name).sparse = true;
}

Values expand_parameter(Walker& walker, State& state, const shell::Parameter& parameter) {
  const std::string& operation = parameter.operation;
  const bool is_list =
      parameter.name == "@" || (parameter.subscript && shell::literal_text(*parameter.subscript) == "@");
  Values items = look_up(walker, state, parameter.name, parameter.subscript);
  if (parameter.prefix == '#') {
    if (!std::ranges::all_of(items, [](const Value& item) { return item.known && item.marks.empty(); }))
      return {Value::unknown()};
    return {Value::of(
        concat(is_list || parameter.subscript || items.empty() ? items.size() : items[0].text.size()))};
  }
  if (parameter.prefix == '!') {
    if (is_list || items.size() != 1 || !items[0].known || contains(items[0].text, "["))
      return {Value::unknown()};
    items = look_up(walker, state, items[0].text, std::nullopt);
  }
  if (!operation.empty() && contains("-=?+", operation.substr(operation.size() - 1))) {
    items = choose(walker, state, parameter, std::move(items));
    return items.empty() && !is_list ? Values(1) : items;
  }
  if (items.empty() && !is_list) {
    // The shell would stop here. In case the variable is set in some unforeseen way, the rest is still
    // judged.
    walker.context.unreachable |= state.exit_on_unset && parameter.name != "*";
    items.push_back({.from_unset = true});
  }
  if (operation.empty()) return items;
  const Value operand = expand_pattern(walker, state, parameter.operand);
  const Value replacement = expand_whole(walker, state, parameter.replacement);
  if (operation == "@" && operand.is("P"))  // a prompt, whose substitutions run
    walker.emit({.kind = Kind::run,
                 .action = Action::run,
                 .access = Access::unseen,
                 .target = parameter.name,
                 .certainty = Certainty::unknown});
  if (operation == ":" && is_list)
    return slice(parameter.name == "@" ? state.parameters : items, operand.text)
        .value_or(Values{unknown_like(join_values(items))});
  for (Value& item : items) {
    walker.spend(std::min(item.text.size(), kMaxEditedBytes));
    item = edit(item, operation, operand, replacement).altered();
  }
  return items;
}

}  // namespace gatesh::effects
