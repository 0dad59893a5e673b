// Expressions, with just enough precedence to tell which operands make up a string.
#include <utility>

#include "classifier/inside/scripts/reader.h"

namespace gatesh::inside::scripts {
namespace {

constexpr int kMaxExpressionDepth = 60;

// Words that may stand before an operand without changing it.
constexpr std::string_view kTransparent = "await async new const let var my our local yield with * ... &";
constexpr std::string_view kKeywords =
    "if elif elsif else while until unless try except finally catch raise throw do end then begin assert "
    "pass del "
    "class in of is or and as case when switch export use";
constexpr std::string_view kEndsBareCall = "if unless or and do while for foreach then end || && > >> |";

}  // namespace

const Token& Reader::peek(size_t ahead) const {
  static const Token end{.kind = Token::Kind::newline};
  return at_ + ahead < end_ ? tokens_[at_ + ahead] : end;
}

bool Reader::take(std::string_view word) {
  if (!peek().is(word)) return false;
  ++at_;
  return true;
}

// Takes one of these words, and a line break after it.
bool Reader::take_operator(std::string_view words) {
  const Token& token = peek();
  if (!token.is(token.text) || token.kind == Token::Kind::newline || !is_listed(token.text, words))
    return false;
  ++at_;
  take("\n");
  return true;
}

// Returns the expressions as items if it `collects`, and else the last of them.
ScriptValue Reader::read_range(Range range, bool collects) {
  ScriptValue result;
  if (depth_ > kMaxExpressionDepth) return result;
  const size_t outer_at = std::exchange(at_, range.begin);
  const size_t outer_end = std::exchange(end_, range.end);
  while (at_ < end_) {
    const size_t before = at_;
    const bool separator = peek().kind == Token::Kind::newline || peek().is(",") || peek().is(";");
    if (separator) {
      negated_ = false;
    } else {
      ScriptValue item = collects ? read_item() : read_expression();
      if (at_ > before && collects)
        result.add_item(std::move(item));
      else if (at_ > before)
        result = std::move(item);
    }
    at_ = std::max(at_, before + 1);
  }
  at_ = outer_at;
  end_ = outer_end;
  return result;
}

ScriptValue Reader::read_brackets() {
  Range inside{at_ + 1, std::min<size_t>(peek().partner, end_)};
  at_ = inside.end + 1;
  if (language_ == Language::python) {
    // A comprehension's loop comes after what it makes, but binds first.
    for (size_t i = inside.begin; i < inside.end; ++i) {
      if (tokens_[i].kind == Token::Kind::open) i = tokens_[i].partner;
      if (!tokens_[i].is("for")) continue;
      read_range({i, inside.end}, false);
      return read_range({inside.begin, i}, true);
    }
  }
  return read_range(inside, true);
}

// An expression, perhaps with a key: `cwd="x"`, `method: "POST"`, `:a => 1`.
ScriptValue Reader::read_item() {
  const bool keyed = (peek().kind == Token::Kind::name || peek().kind == Token::Kind::literal) &&
                     (peek(1).is(":") || (peek(1).is("=>") && language_ != Language::node) ||
                      (peek(1).is("=") && (language_ == Language::python)));
  std::string key = keyed ? peek().text : "";
  if (keyed) at_ += 2;
  ScriptValue item = read_expression();
  item.key = std::move(key);
  return item;
}

ScriptValue Reader::read_expression() {
  if (depth_ > kMaxExpressionDepth) return {};
  ++depth_;
  ScriptValue left = read_sum();
  while (peek().kind == Token::Kind::symbol || peek().kind == Token::Kind::name) {
    if (take("as")) {
      bind(peek().text, language_ == Language::php ? left.element() : left);
    } else if (take_operator("or || ??")) {
      left = chosen_from(std::move(left), read_sum());
    } else if (take_operator("and &&")) {
      left = read_sum();
    } else if (take_operator("?")) {
      left = read_expression();
      if (take_operator(":")) left = chosen_from(std::move(left), read_expression());
    } else if (language_ == Language::python && take("if")) {
      read_expression();
      if (take("else")) left = chosen_from(std::move(left), read_expression());
    } else if (language_ == Language::awk && take("|")) {
      left = read_awk_plumbing(left);
    } else if (take_operator("== === eq")) {
      narrow(left, read_sum(), "equals");
      left = {};
    } else if (take_operator("in")) {
      const ScriptValue right = read_sum();
      narrow(left, right, "equals");
      if (!left.texts.empty() && !left.pattern) narrow(right, left, "within");
      left = {};
    } else if (take_operator("!= !== ne < > <= >= =~ is instanceof") ||
               (peek(1).is("in") && take("not") && take("in"))) {
      read_sum();
      left = {};
    } else {
      break;
    }
  }
  --depth_;
  return left;
}

// After the bar of `"command" | getline` or `print | "command"`.
ScriptValue Reader::read_awk_plumbing(const ScriptValue& left) {
  take("&");
  return run_shell(take("getline") ? left : read_sum());
}

ScriptValue Reader::read_sum() {
  ScriptValue left = read_operand();
  while (true) {
    const Token::Kind next = peek().kind;
    // In awk, strings are joined by standing side by side.
    const bool adjacent =
        language_ == Language::awk && !left.is_blank() &&
        (next == Token::Kind::literal || (next == Token::Kind::name && !is_listed(peek().text, kKeywords)));
    if (!adjacent && next != Token::Kind::symbol) return left;
    if (adjacent || take_operator("+")) {
      const size_t before = at_;
      left = concatenated(left, read_operand());
      if (at_ == before) return left;
    } else if (take_operator("/")) {
      const ScriptValue right = read_operand();
      const bool is_path = left.owner == "<path>" || right.owner == "<path>";
      left = is_path ? joined_paths(left, right) : ScriptValue{};
      if (is_path) left.owner = "<path>";
    } else if (take_operator("%")) {
      const ScriptValue right = read_operand();
      left = formatted(left,
                       right.items.empty() ? ScriptValue{.items = {right}, .sources = right.sources} : right);
    } else if (take_operator("<<")) {
      feed(left, read_operand());
    } else if (take_operator("- * //")) {
      read_operand();
      left = {};
    } else {
      return left;
    }
  }
}

ScriptValue Reader::read_operand() {
  bool negated = false;
  for (bool more = true; more;) {
    const bool negation = take_operator("not ! typeof");
    negated = negated || negation;
    more = negation || take_operator(kTransparent);
  }
  negated_ = negated_ || negated;
  ScriptValue value;
  if (read_form(value)) return value;
  if (peek().kind == Token::Kind::name && !peek().sigil && is_listed(peek().text, kKeywords)) {
    negated_ = peek().is("unless");
    ++at_;
    return {};
  }
  const size_t before = at_;
  value = read_primary();
  if (at_ > before) value = read_suffixes(std::move(value));
  return negated ? ScriptValue{} : value;
}

ScriptValue Reader::read_primary() {
  switch (peek().kind) {
    case Token::Kind::literal: return ScriptValue::of(tokens_[at_++].text);
    case Token::Kind::name: return read_name();
    case Token::Kind::pattern: ++at_; return {};
    case Token::Kind::open: break;
    default:
      return take("-") && peek().kind == Token::Kind::literal ? ScriptValue::of('-' + tokens_[at_++].text)
                                                              : ScriptValue{};
  }
  const bool parentheses = peek().is("(");
  const bool braces = peek().is("{");
  ScriptValue group = read_brackets();
  // (a) is not a list, nor is the {a:>10} of a formatted string.
  if (parentheses && group.items.size() == 1 && !tokens_[at_ - 2].is(","))
    return std::move(group.items.front());
  if (braces && language_ == Language::node)
    for (ScriptValue& item : group.items)
      if (item.key.empty()) item.key = item.variable;
  group.owner = "<list>";
  return group;
}

ScriptValue Reader::read_name() {
  const Token token = tokens_[at_++];
  std::string name = token.text;
  if ((name == "self" || name == "this") && peek().is(".") && peek(1).kind == Token::Kind::name) {
    name = peek(1).text;  // fields and methods share the scope of the variables
    at_ += 2;
  }
  ScriptValue value = look_up(name);
  const bool may_be_function =
      !token.sigil && (value.function >= 0 || (value.owner == name && value.member.empty()));
  if (const auto arguments = may_be_function ? read_arguments(true) : std::nullopt) {
    value = call_value(value, *arguments);
    read_block_parameters(value);
  }
  return value;
}

// In Ruby, Perl, PHP and awk, the parentheses are optional.
std::optional<ScriptValue> Reader::read_arguments(bool may_be_bare) {
  // A space before it means a string with code in it, which is only the first argument.
  const bool interpolated =
      may_be_bare && peek().spaced && peek(1).kind == Token::Kind::literal && peek(2).is("+");
  if (peek().is("(") && !interpolated) return read_brackets();
  if (!may_be_bare || language_ == Language::python || language_ == Language::node) return std::nullopt;
  const Token& next = peek();
  const bool starts_operand =
      next.kind == Token::Kind::literal || next.is("(") || (next.spaced && next.is("[")) ||
      (next.kind == Token::Kind::name && (next.sigil || !is_listed(next.text, kEndsBareCall)));
  if (!starts_operand) return std::nullopt;
  const Range range{at_, expression_end(kEndsBareCall)};
  at_ = range.end;
  return read_range(range, true);
}

size_t Reader::expression_end(std::string_view stop_words) const {
  size_t i = at_;
  for (; i < end_; ++i) {
    const Token& token = tokens_[i];
    if (token.kind == Token::Kind::newline && i > at_ && tokens_[i - 1].is(",")) continue;
    if (token.kind == Token::Kind::newline || token.is(";") ||
        (token.is(token.text) && is_listed(token.text, stop_words)))
      break;
    if (token.kind == Token::Kind::open) i = token.partner;
  }
  return std::min(i, end_);
}

ScriptValue Reader::read_suffixes(ScriptValue value) {
  const bool calls_without_parentheses = language_ == Language::ruby || language_ == Language::perl;
  while (true) {
    if (peek().is(".") && peek(1).kind == Token::Kind::name) {
      const std::string name = peek(1).text;
      at_ += 2;
      if (take("=")) {
        feed(value, read_expression());
        return {};
      }
      std::optional<ScriptValue> arguments = read_arguments(calls_without_parentheses);
      const bool is_constant = name.empty() || (name.front() >= 'A' && name.front() <= 'Z');
      if (!arguments && calls_without_parentheses && !is_constant) arguments.emplace();
      ScriptValue result = arguments ? call(value, name, *arguments) : pick(value, name);
      read_block_parameters(result.texts.empty() && result.finding < 0 ? value : result);
      value = std::move(result);
    } else if (peek().is("[") ||
               (language_ == Language::perl && peek().is("{") && !peek().spaced && !value.variable.empty())) {
      const bool slice = peek(1).is(":") || peek(2).is(":");
      const bool bare_key = peek().is("{") && peek(1).kind == Token::Kind::name && !peek(1).sigil;
      const ScriptValue key = ScriptValue::of(peek(1).text);
      const ScriptValue subscript = read_brackets();
      if (take("=")) {
        value.add_sources(read_expression());
        update(value);
        return {};
      }
      value = slice ? ScriptValue{} : index(value, bare_key ? key : subscript.at(0));
    } else if (peek().is("(") && value.owner != "<list>") {
      value = call_value(value, read_brackets());
    } else if (language_ == Language::node && peek().kind == Token::Kind::literal && !peek().spaced) {
      value = call_value(value, {.items = {read_primary()}});  // a tagged template
    } else {
      return value;
    }
  }
}

}  // namespace gatesh::inside::scripts
