// Everything that starts with `$` or a backtick.
#include <utility>

#include "base/text.h"
#include "classifier/shell/grammar.h"

namespace gatesh::shell {
namespace {

constexpr WordContext kBracedSubscript{.stops = "]}", .opener = '[', .quoting = Quoting::porous};
constexpr WordContext kSlice{.stops = "}", .quoting = Quoting::porous};
constexpr WordContext kOperand{.stops = "}", .processes = true};
constexpr WordContext kQuotedOperand{.stops = "}", .quoting = Quoting::porous, .quoted = true};
constexpr WordContext kSearchPattern{.stops = "/}", .processes = true};

// An operation comes before those that it starts with.
constexpr std::string_view kOperations[] = {":-", ":=", ":?", ":+", ":",  "-",  "=",  "?", "+",
                                            "##", "#",  "%%", "%",  "//", "/#", "/%", "/", "^^",
                                            "^",  ",,", ",",  "~~", "~",  "@",  "*"};

bool is_special_parameter(char c) { return has(std::string_view{"@*#?-$!"}, c); }

}  // namespace

void Grammar::read_dollar(Word& word, const WordContext& context) {
  const size_t begin = at_++;
  const char c = peek();
  if (c == '\'' && context.quotes_pair()) return read_single_quotes(word, context, begin, true);
  if (c == '"' && context.quotes_pair()) return read_double_quotes(word, begin);
  if (take('(')) {
    Part& part = add_part(word, Part::Kind::command, context.quoted);
    return peek() == '(' ? read_double_parentheses(part, begin) : read_substitution(part, begin);
  }
  if (take('{')) return read_braces(add_part(word, Part::Kind::parameter, context.quoted), context, begin);
  if (take('[')) {
    const Nested nested{*this};
    Part& part = add_part(word, Part::Kind::arithmetic, context.quoted);
    read_whole(part.words.emplace_back(), kSubscript);
    close(']', begin);
    part.span = span_from(begin);
    return;
  }
  if (!continues_name(c) && !is_special_parameter(c)) return add_literal(word, "$", context.quoted, begin);
  std::string name = starts_name(c) ? take_while(continues_name) : std::string(1, text_[at_++]);
  Part& part = add_part(word, Part::Kind::parameter, context.quoted);
  part.parameter = std::make_unique<Parameter>();
  part.parameter->name = std::move(name);
  part.span = span_from(begin);
}

// After `$(`, `<(` or `>(`. Here-documents opened outside do not start at a newline in here.
void Grammar::read_substitution(Part& part, size_t begin) {
  const Nested nested{*this};
  std::vector<PendingDocument> outer_documents = std::exchange(pending_, {});
  const bool was_inside = std::exchange(in_substitution_, true);
  read_list(part.commands);
  close(')', begin);
  part.span = span_from(begin);
  if (!pending_.empty()) read_documents_ahead();
  in_substitution_ = was_inside;
  pending_ = std::move(outer_documents);
}

// Bash finds the end of `$((` by counting parentheses. Unless the first two close together, what is between
// is a command, which it parses only when it gets there.
void Grammar::read_double_parentheses(Part& part, size_t begin) {
  const size_t inside = at_;
  bool arithmetic = false;
  {
    const Nested nested{*this};
    const Bookmark bookmark = start_skimming();
    Word& expression = part.words.emplace_back();
    take('(');
    read_parts(expression, kArithmetic);
    close(')', begin);
    arithmetic = peek() == ')';
    read_parts(expression, kArithmetic);
    expression.parts.clear();
    if (arithmetic && !bookmark.skimming) {
      return_to(bookmark);
      take('(');
      read_whole(expression, kArithmetic);
      close(')', begin);
    }
    skimming_ = bookmark.skimming;
    close(')', begin);
  }
  part.span = span_from(begin);
  if (arithmetic) {
    part.kind = Part::Kind::arithmetic;
    return;
  }
  part.words.clear();
  if (!error_ && !skimming_) parse_later(part, excerpt(inside, at_ - 1));
}

void Grammar::read_backticks(Word& word, const WordContext& context) {
  const size_t begin = at_++;
  Excerpt code{.start = at_};
  bool ambiguous = false;
  for (; at_ < text_.size() && text_[at_] != '`'; ++at_) {
    const char escaped = text_[at_] == '\\' ? raw(at_ + 1) : '\0';
    // Whether \" loses its backslash there depends on what surrounds the whole expansion.
    if (escaped == '"' && context.quoting == Quoting::porous) ambiguous = true;
    if (escaped == '\n') {
      code.leave_out(2);
      ++at_;
      continue;
    }
    if (escaped == '$' || escaped == '`' || escaped == '\\' ||
        (escaped == '"' && context.quoting == Quoting::double_quotes)) {
      code.leave_out(1);
      ++at_;
    }
    code.text += text_[at_];
  }
  Part& part = add_part(word, Part::Kind::command, context.quoted);
  close('`', begin);
  part.span = span_from(begin);
  parse_later(part, code);
  if (ambiguous) {
    part.kind = Part::Kind::unparsed;
    part.text = std::move(code.text);
  }
}

// After `${`.
void Grammar::read_braces(Part& part, const WordContext& context, size_t begin) {
  const Nested nested{*this};
  part.parameter = std::make_unique<Parameter>();
  Parameter& parameter = *part.parameter;
  // `${ list; }` runs commands from bash 5.3 on, and is an error before.
  bool understood = !has(std::string_view{" \t\n|"}, peek());
  read_parameter_name(parameter);
  if (!parameter.name.empty() && take('[')) {
    read_whole(parameter.subscript.emplace(), kBracedSubscript);
    // In ${a[}x]}, bash's parser stops at the first brace and its expansion at the second.
    understood = take(']');
  }
  read_operation(parameter, context);
  close('}', begin);
  part.span = span_from(begin);
  if (understood) return;
  part.kind = Part::Kind::unparsed;
  part.text = text_.substr(begin, at_ - begin);
  part.parameter.reset();
  count_reread(part.text.size());
}

void Grammar::read_parameter_name(Parameter& parameter) {
  if (const char first = peek(); first == '#' || first == '!') {
    // These are names too: ${#-1} is $# with a default, and ${#-} the length of $-.
    const size_t second = after(at_);
    if (continues_name(raw(second)) || (is_special_parameter(raw(second)) && raw(after(second)) == '}')) {
      parameter.prefix = first;
      ++at_;
    }
  }
  const bool starts_expansion = peek() == '$' && has(std::string_view{"({['\""}, peek_second());
  if (is_special_parameter(peek()) && !starts_expansion)
    parameter.name = text_[at_++];
  else
    parameter.name = take_while(is_digit(peek()) ? is_digit : continues_name);
}

void Grammar::read_operation(Parameter& parameter, const WordContext& context) {
  if (peek() == '}' && !parameter.name.empty()) return;
  const auto* known = std::ranges::find_if(
      kOperations, [&](std::string_view operation) { return !parameter.name.empty() && take(operation); });
  const std::string_view operation = known == std::end(kOperations) ? "bad" : *known;
  parameter.operation = operation;
  if (operation.front() == '/') {
    const size_t begin = at_;
    // In ${x///}, the third slash is the pattern.
    if (operation == "//" && take('/')) add_literal(parameter.operand, "/", false, begin);
    read_parts(parameter.operand, kSearchPattern);
    parameter.operand.span = span_from(begin);
    if (take('/')) read_whole(parameter.replacement, kOperand);
  } else if (operation == ":") {
    read_whole(parameter.operand, kSlice);
  } else {
    // Quotes around the expansion reach into a default value, but not into a pattern.
    const bool quoted = context.quoting != Quoting::none && has(std::string_view{"-=+"}, operation.back());
    read_whole(parameter.operand, quoted ? kQuotedOperand : kOperand);
  }
}

// A mistake in an excerpt is no syntax error of the script: bash meets it only if that code runs.
void Grammar::parse_later(Part& part, const Excerpt& excerpt) {
  if (skimming_) return;
  const Nested nested{*this};
  count_reread(excerpt.text.size());
  if (error_) return;
  Grammar inner{excerpt, *this};
  inner.read_script(part.commands);
  adopt_limit(inner);
  if (!inner.error_) return;
  part.kind = Part::Kind::unparsed;
  part.text = excerpt.text;
}

void Grammar::expand_later(Word& word, const Excerpt& excerpt) {
  if (skimming_) return;
  count_reread(excerpt.text.size());
  if (error_) return;
  Grammar inner{excerpt, *this};
  inner.read_expansions(word);
  adopt_limit(inner);
}

Excerpt Grammar::excerpt(size_t begin, size_t end) const {
  return {.start = begin, .text = std::string{text_.substr(begin, end - begin)}};
}

}  // namespace gatesh::shell
