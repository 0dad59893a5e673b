// The constructs that bind names: assignments, imports, loops and functions.
#include <utility>

#include "base/paths.h"
#include "classifier/inside/scripts/reader.h"

namespace gatesh::inside::scripts {
namespace {

constexpr size_t kMaxTargets = 32;  // tokens on the left of an assignment or of a loop's `in`
constexpr std::string_view kUnseenArguments = "<unseen>";  // of a function that is only being defined

}  // namespace

void Reader::bind(const std::string& name, ScriptValue value) {
  if (value.bytes() > kMaxValueBytes) value = value.history();
  value.key.clear();
  scopes_.back()[name] = std::move(value);
}

// Stores a value back in the variable that it was read from, in whichever scope that is.
void Reader::update(const ScriptValue& changed) {
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    const auto found = scope->find(changed.variable);
    if (found == scope->end()) continue;
    found->second = changed.bytes() > kMaxValueBytes ? changed.history() : changed;
    return;
  }
}

ScriptValue Reader::look_up(const std::string& name) {
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    const auto found = scope->find(name);
    if (found == scope->end()) continue;
    const size_t bytes = found->second.bytes();
    if (bytes > copy_allowance_) return {};
    copy_allowance_ -= bytes;
    ScriptValue value = found->second;
    value.variable = name;
    return value;
  }
  ScriptValue value = predefined(name);
  value.variable = name;
  return value;
}

// A name that nothing has bound is taken for a module or a built-in function.
ScriptValue Reader::predefined(const std::string& name) const {
  if (is_listed(name, "None null nil undefined False false")) return ScriptValue::of("");
  if (is_listed(name, "True true")) return ScriptValue::of("true");
  if (is_listed(name, "ENV _ENV _SERVER ENVIRON environ"))
    return {.sources = {{Origin::environment, ""}}, .owner = "<environ>"};
  if (is_listed(name, "STDIN stdin ARGF"))
    return {.texts = {setting_.input.value_or(std::string{kUnknown})}, .sources = {{Origin::file, "-"}}};
  if (is_listed(name, "STDOUT STDERR stdout stderr")) return {.owner = "<stdout>"};
  if (is_listed(name, "__file__ __filename __FILE__") && !setting_.script.empty())
    return ScriptValue::of(setting_.script);
  if (is_listed(name, "__dirname __dir__ __DIR__"))
    return ScriptValue::of(setting_.script.empty() ? setting_.folder : parent_path(setting_.script));
  if (name == "import" && peek().is(".")) return {.owner = "<meta>"};
  if (is_listed(name, "argv ARGV")) {
    // Python and PHP put the script first; Node puts itself before that.
    ScriptValue list{.owner = "<list>"};
    if (name == "argv") list.items.resize(language_ == Language::node && !setting_.script.empty() ? 2 : 1);
    for (const std::string& argument : setting_.arguments) list.add_item(ScriptValue::of(argument));
    return list;
  }
  return {.owner = name};
}

bool Reader::read_form(ScriptValue& result) {
  if (peek().kind != Token::Kind::name && peek().kind != Token::Kind::open) return false;
  if (std::optional<ScriptValue> arrow = read_arrow()) {
    result = *std::move(arrow);
  } else if (peek().is("def") || peek().is("function") || (peek().is("sub") && language_ == Language::perl)) {
    result = read_definition();
  } else if (peek().is("for") || peek().is("foreach")) {
    read_loop();
  } else if (language_ == Language::python && (peek().is("import") || peek().is("from"))) {
    read_import();
  } else if (language_ == Language::node && peek().is("import") && !peek(1).is("(") && !peek(1).is(".")) {
    read_module_import();
  } else if (take("return")) {
    returned_ = either(std::move(returned_), read_expression());
  } else {
    return read_assignment(result);
  }
  return true;
}

// import a.b as c, d   and   from a.b import c as d, e
void Reader::read_import() {
  const bool from = take("from");
  const std::string module = from ? peek().text : "";
  const size_t end = expression_end("");
  while (at_ < end && !take("import")) ++at_;
  while (at_ < end) {
    if (peek().kind != Token::Kind::name) {
      ++at_;
      continue;
    }
    std::string name = tokens_[at_++].text;
    const ScriptValue imported = from ? pick({.owner = module}, name) : ScriptValue{.owner = name};
    while (take(".")) ++at_;
    if (take("as") && at_ < end) name = tokens_[at_++].text;
    bind(name, imported);
  }
}

// import a, { b as c } from "module"
void Reader::read_module_import() {
  const size_t begin = ++at_;
  at_ = expression_end("from");
  const size_t end = at_;
  if (!take("from")) return;
  const ScriptValue module = call({.owner = "."}, "require", {.items = {ScriptValue::of(peek().text)}});
  for (size_t i = begin; i < end; ++i) {
    if (tokens_[i].kind == Token::Kind::name) bind(tokens_[i].text, module);
    if (tokens_[i].kind != Token::Kind::open) continue;
    unpack({i, i + 1}, module);
    i = tokens_[i].partner;
  }
}

void Reader::read_loop() {
  ++at_;
  take_operator("await my");
  if (language_ == Language::perl) {
    const std::string name = peek().sigil ? tokens_[at_++].text : "_";
    if (!peek().is("(")) return;
    const ScriptValue list = read_brackets();
    return bind(name,
                list.items.size() == 1 && !list.at(0).items.empty() ? list.at(0).element() : list.element());
  }
  const bool bracketed = peek().is("(") && language_ != Language::python;
  const size_t end = bracketed ? std::min<size_t>(peek().partner, end_) : end_;
  const size_t begin = at_ + (bracketed ? 1 : 0);
  for (size_t i = begin; i < std::min(end, begin + kMaxTargets); ++i) {
    if (!tokens_[i].is("in") && !tokens_[i].is("of")) continue;
    at_ = i + 1;
    const ScriptValue element = read_sum().element();
    return unpack({begin, i}, element);
  }
}

// Binds `a`, `a, b`, `[a, b]` or `{a, b: c}`.
void Reader::unpack(Range targets, const ScriptValue& value, int depth) {
  while (targets.begin < targets.end && is_listed(tokens_[targets.begin].text, "const let var"))
    ++targets.begin;
  if (targets.begin >= targets.end || depth > 4) return;
  const Token& first = tokens_[targets.begin];
  if (targets.begin + 1 == targets.end && first.kind == Token::Kind::name) return bind(first.text, value);
  const bool by_name = first.is("{");
  if (first.kind == Token::Kind::open && first.partner + 1 >= targets.end)
    targets = {targets.begin + 1, first.partner};
  size_t place = 0;
  for (size_t i = targets.begin; i < targets.end; ++i) {
    if (tokens_[i].is(",")) ++place;
    if (tokens_[i].kind != Token::Kind::name && tokens_[i].kind != Token::Kind::open) continue;
    const ScriptValue part =
        by_name ? pick(value, tokens_[i].text) : index(value, ScriptValue::of(concat(place)));
    if (by_name && i + 2 < targets.end && (tokens_[i + 1].is(":") || tokens_[i + 1].is("as"))) i += 2;
    unpack({i, i + 1}, part, depth + 1);
    if (tokens_[i].kind == Token::Kind::open) i = tokens_[i].partner;
  }
}

bool Reader::read_assignment(ScriptValue& result) {
  const bool starts_statement =
      at_ == 0 || tokens_[at_ - 1].kind == Token::Kind::newline || tokens_[at_ - 1].is(";");
  const bool is_field = (peek().text == "self" || peek().text == "this") && peek(1).is(".");
  const size_t start = is_field ? 2 : 0;
  size_t length = peek().kind == Token::Kind::open ? peek().partner + 1 - at_ : start + 1;
  while (starts_statement && length < kMaxTargets && peek(length).is(",") &&
         peek(length + 1).kind == Token::Kind::name)
    length += 2;
  const Range targets{at_ + start, at_ + length};
  const bool may_have_type =
      language_ == Language::node || (starts_statement && !peek().is("else") && !peek().is("try"));
  if (may_have_type && peek(length).is(":")) {
    // A type is a name, perhaps with parameters in brackets.
    const size_t type_end = peek(length + 2).is("[") ? peek(length + 2).partner + 1 - at_ : length + 2;
    if (peek(type_end).is("=")) length = type_end;
  }
  const bool appends = peek(length).is("+=");
  if (!appends && !peek(length).is("=") && !peek(length).is(":=")) return false;
  at_ += length + 1;
  take("\n");
  result = read_expression();
  // As in `if out is None: out = default`.
  if (const auto earlier = scopes_.back().find(tokens_[targets.begin].text);
      !appends && earlier != scopes_.back().end() && may_be_argument(earlier->second))
    result.is_default = true;
  if (appends) {
    const std::string name = tokens_[targets.begin].text;
    result = concatenated(look_up(name), result);
    result.variable = name;
    update(result);
  } else if (is_field) {
    scopes_.front()[tokens_[targets.begin].text] =
        result.bytes() > kMaxValueBytes ? result.history() : result;
  } else {
    unpack(targets, result);
  }
  return true;
}

// Ruby's `do |a|` and `{ |a|`. The block itself is then read like any other code.
void Reader::read_block_parameters(const ScriptValue& given) {
  if (language_ != Language::ruby || (!peek().is("do") && !peek().is("{")) || !peek(1).is("|")) return;
  size_t length = 2;
  while (length < kMaxTargets && at_ + length < end_ && !peek(length).is("|")) ++length;
  unpack({at_ + 2, at_ + length}, given.element());
}

ScriptValue Reader::read_definition() {
  const size_t keyword = at_++;
  if (peek().is("self") && peek(1).is(".")) at_ += 2;
  const std::string name = peek().kind == Token::Kind::name ? tokens_[at_++].text : "";
  Range parameters;
  if (peek().is("(")) {
    parameters = {at_ + 1, peek().partner};
    at_ = parameters.end + 1;
  }
  Range body{at_, at_};
  if (tokens_[keyword].is("def")) {
    // It ends at the first line that is indented no deeper than its own.
    size_t line = keyword;
    while (line > 0 && keyword - line < kMaxTargets && tokens_[line].kind != Token::Kind::newline) --line;
    const uint32_t indentation = tokens_[line].kind == Token::Kind::newline ? tokens_[line].partner : 0;
    while (body.end < end_ &&
           (tokens_[body.end].kind != Token::Kind::newline || tokens_[body.end].partner > indentation) &&
           !(language_ == Language::ruby && tokens_[body.end].is("end") && tokens_[body.end - 1].is(";")))
      ++body.end;
    at_ = body.end;
  } else {
    for (size_t skipped = 0; skipped < kMaxTargets && !peek().is("{"); ++skipped) ++at_;  // a return type
    if (!peek().is("{")) {
      at_ = body.begin;
      return {};
    }
    body = {at_ + 1, peek().partner};
    at_ = body.end + 1;
  }
  ScriptValue function = define(parameters, body);
  if (!name.empty()) bind(name, function);
  return function;
}

std::optional<ScriptValue> Reader::read_arrow() {
  const size_t length = peek().kind == Token::Kind::open ? peek().partner + 1 - at_ : 1;
  if (language_ != Language::node || !peek(length).is("=>")) return std::nullopt;
  const Range parameters = length == 1 ? Range{at_, at_ + 1} : Range{at_ + 1, at_ + length - 1};
  at_ += length + 1;
  take("\n");
  const Range body{at_, peek().is("{") ? peek().partner + 1 : expression_end(",")};
  at_ = body.end;
  return define(parameters, body);
}

// The body is read now, and again for each call that has something known to give it.
ScriptValue Reader::define(Range parameters, Range body) {
  const auto [entry, is_new] = functions_.try_emplace(body.begin, Function{parameters, body});
  const auto function = static_cast<int>(body.begin);
  // Inside a function that is being run again, it may see new values.
  if (is_new || body.size() <= repeat_allowance_) {
    if (!is_new) repeat_allowance_ -= body.size();
    const std::string folder = folder_;
    entry->second.result = invoke(function, {.owner = std::string{kUnseenArguments}});
    folder_ = folder;
  }
  return {.function = function};
}

ScriptValue Reader::invoke(int function, const ScriptValue& arguments) {
  Function& called = functions_.at(static_cast<size_t>(function));
  if (called.running) return {};
  called.running = true;
  scopes_.emplace_back();
  ScriptValue outer_returned = std::exchange(returned_, {});
  bind_parameters(called.parameters, arguments);
  ScriptValue last = read_range(called.body, false);
  ScriptValue result = std::exchange(returned_, std::move(outer_returned));
  scopes_.pop_back();
  called.running = false;
  if (result.is_blank() && language_ != Language::python && last.owner != "<list>") result = std::move(last);
  return result.bytes() > kMaxValueBytes / 16 ? result.history() : result;
}

void Reader::bind_parameters(Range parameters, const ScriptValue& arguments) {
  if (language_ == Language::perl) {
    bind("_", arguments);
    bind("shift", arguments.at(0));
  }
  size_t place = 0;
  for (size_t i = parameters.begin; i < parameters.end; ++i) {
    const bool takes_rest = tokens_[i].is("*") || tokens_[i].is("...");
    if (takes_rest) ++i;
    const size_t target = i;
    size_t equals = 0;
    for (; i < parameters.end && !tokens_[i].is(","); ++i) {
      if (tokens_[i].is("=")) equals = i;
      if (tokens_[i].kind == Token::Kind::open) i = tokens_[i].partner;
    }
    if (target >= parameters.end || tokens_[target].is("self")) continue;
    ScriptValue given = arguments.option(tokens_[target].text);
    if (given.key.empty()) given = arguments.at(place);
    for (size_t rest = place; takes_rest && rest < arguments.items.size(); ++rest) {
      if (rest == place) given = {.owner = "<list>"};
      if (arguments.items[rest].key.empty()) given.add_item(arguments.items[rest]);
    }
    if (given.is_blank() && equals != 0 && place >= arguments.items.size()) {
      given = read_range({equals + 1, i}, false);
      given.is_default = given.is_default || arguments.owner == kUnseenArguments;
    }
    unpack({target, target + 1}, given);
    ++place;
  }
}

bool Reader::has_defaults(Range parameters) const {
  return std::ranges::any_of(std::span{tokens_}.subspan(parameters.begin, parameters.size()),
                             [](const Token& token) { return token.is("="); });
}

// Whether the text begins with something that stands on the command line.
bool Reader::is_argument(std::string_view text) const {
  return std::ranges::any_of(setting_.arguments, [text](const std::string& argument) {
    return !argument.empty() && text.starts_with(argument);
  });
}

// What a library parses out of the command line is not known here.
bool Reader::may_be_argument(const ScriptValue& value) const {
  return !setting_.arguments.empty() && (value.texts.empty() || is_argument(value.text()));
}

// For `given or default`, and its like.
ScriptValue Reader::chosen_from(ScriptValue one, const ScriptValue& other) const {
  const bool has_default = may_be_argument(one) || may_be_argument(other);
  ScriptValue chosen = either(std::move(one), other);
  chosen.is_default = chosen.is_default || has_default;
  return chosen;
}

}  // namespace gatesh::inside::scripts
