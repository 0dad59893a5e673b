// Words: literals, quotes, escapes, extglob groups and arrays.
#include <array>

#include "base/text.h"
#include "classifier/shell/escapes.h"
#include "classifier/shell/grammar.h"

namespace gatesh::shell {
namespace {

constexpr WordContext kPlainWord{.stops = kMetacharacters, .processes = true};
constexpr WordContext kRegexWord{.stops = " \t\n;&()<>", .processes = true};
constexpr WordContext kPatternGroup{.stops = ")", .opener = '(', .processes = true};
constexpr WordContext kDoubleQuotes{.stops = "\"", .quoting = Quoting::double_quotes, .quoted = true};
constexpr WordContext kDocument{.quoting = Quoting::here_document, .quoted = true};

// Bytes that mean something in at least one context. Runs of the others are copied whole.
constexpr auto kMayBeSpecial = [] {
  std::array<bool, 256> table{};
  for (const char c : std::string_view{" \t\n;&|()<>[]}/\\'\"`$"})
    table[static_cast<unsigned char>(c)] = true;
  return table;
}();

char last_unquoted(const Word& word) {
  if (word.parts.empty()) return '\0';
  const Part& last = word.parts.back();
  return last.kind != Part::Kind::literal || last.quoted || last.text.empty() ? '\0' : last.text.back();
}

bool parentheses_balance(std::string_view text) {
  int open = 0;
  char quote = 0;
  for (size_t i = 0; i < text.size() && open >= 0; ++i) {
    const char c = text[i];
    if (c == '\\' && quote != '\'')
      ++i;
    else if (quote != 0)
      quote = c == quote ? '\0' : quote;
    else if (c == '\'' || c == '"')
      quote = c;
    else
      open += static_cast<int>(c == '(') - static_cast<int>(c == ')');
  }
  return open == 0;
}

}  // namespace

void Grammar::read_word(Word& word, Parenthesis parenthesis) {
  const bool starts_regex = parenthesis == Parenthesis::regex && (peek() == '(' || peek() == '|');
  if (!at_word() && !starts_regex) return unexpected("a word");
  continue_word(word, at_, parenthesis);
}

void Grammar::continue_word(Word& word, size_t begin, Parenthesis parenthesis) {
  while (true) {
    read_parts(word, parenthesis == Parenthesis::regex ? kRegexWord : kPlainWord);
    if (peek() != '(') break;
    if (parenthesis == Parenthesis::declaration && last_unquoted(word) == '=') {
      read_array(word);
    } else if (opens_group(word, parenthesis)) {
      const size_t opened_at = at_++;
      add_literal(word, "(", false, opened_at);
      read_parts(word, kPatternGroup);
      close(')', opened_at);
      add_literal(word, ")", false, at_ - 1);
    } else {
      break;
    }
  }
  word.span = span_from(begin);
}

// Extglob is always accepted, since a script can turn it on. Where text is valid without it, that reading
// wins.
bool Grammar::opens_group(const Word& word, Parenthesis parenthesis) {
  if (parenthesis == Parenthesis::regex) return true;
  if (parenthesis == Parenthesis::ends_word || !has(std::string_view{"?*+@!"}, last_unquoted(word)))
    return false;
  if (parenthesis != Parenthesis::command_name) return true;
  size_t at = after(at_);
  while (raw(at) == ' ' || raw(at) == '\t') at = after(at);
  return raw(at) != ')';
}

void Grammar::read_array(Word& word) {
  const Nested nested{*this};
  const size_t begin = at_++;
  Part& array = add_part(word, Part::Kind::array, false);
  for (skip_newlines(); at_word(); skip_newlines()) {
    Word& element = array.words.emplace_back();
    const size_t element_begin = at_;
    if (take('[')) {
      add_literal(element, "[", false, element_begin);
      read_parts(element, kSubscript);
      close(']', element_begin);
      add_literal(element, "]", false, at_ - 1);
    }
    continue_word(element, element_begin, Parenthesis::extglob);
  }
  // After this mistake alone, bash drops the line and goes on with the next.
  const bool bash_goes_on = !error_ && peek() != ')' && text_.find('\n', at_) < text_.size() - 1;
  close(')', begin);
  if (bash_goes_on) error_->over_limit = true;
  array.span = span_from(begin);
}

void Grammar::read_whole(Word& word, const WordContext& context) {
  const size_t begin = at_;
  read_parts(word, context);
  word.span = span_from(begin);
}

void Grammar::read_parts(Word& word, const WordContext& context) {
  size_t open_brackets = 0;
  while (const char c = peek()) {
    const size_t begin = at_;
    if (c == '\\') {
      read_escape(word, context);
    } else if (c == '$') {
      read_dollar(word, context);
      if (context.opener == '(') check_counted_parentheses(word, context, begin);
    } else if (c == '`') {
      read_backticks(word, context);
    } else if (c == '\'' && context.quotes_pair()) {
      read_single_quotes(word, context, begin, false);
    } else if (c == '"' && context.quotes_pair()) {
      read_double_quotes(word, begin);
    } else if (context.processes && at_process_substitution()) {
      ++at_;
      take('(');
      read_substitution(add_part(word, c == '<' ? Part::Kind::process_in : Part::Kind::process_out, false),
                        begin);
    } else {
      if (c == context.opener)
        ++open_brackets;
      else if (open_brackets > 0 && c == context.stops.front())
        --open_brackets;
      else if (context.stops.find(c) != std::string_view::npos)
        return;
      ++at_;
      while (at_ < text_.size() && !kMayBeSpecial[static_cast<unsigned char>(text_[at_])]) ++at_;
      add_literal(word, text_.substr(begin, at_ - begin), context.quoted, begin);
    }
  }
}

// In arithmetic and in a pattern's group, bash looks for the end by counting parentheses, even those inside
// ${ }. Where that could end elsewhere than our reading, we cannot say what runs.
void Grammar::check_counted_parentheses(const Word& word, const WordContext& context, size_t begin) {
  if (error_) {
    error_->over_limit = true;
    return;
  }
  if (word.parts.empty() || word.parts.back().quoted) return;
  if (context.quoting == Quoting::porous && raw(after(begin)) == '(') return;  // this one it does parse
  count_reread(at_ - begin);
  if (!error_ && !parentheses_balance(text_.substr(begin, at_ - begin)))
    give_up("a lone parenthesis inside an expansion");
}

void Grammar::read_escape(Word& word, const WordContext& context) {
  const size_t begin = at_;
  const char c = raw(at_ + 1);
  const bool escapes = c == '$' || c == '`' || c == '\\' || context.quoting == Quoting::none ||
                       (c == '"' && context.quoting != Quoting::here_document) ||
                       (c == '}' && context.quoting == Quoting::porous);
  at_ = std::min(at_ + 2, text_.size());
  const size_t kept = escapes && c != '\0' ? begin + 1 : begin;
  add_literal(word, text_.substr(kept, at_ - kept), true, begin);
}

// `begin` is at the `$` of $'…', which `decodes`.
void Grammar::read_single_quotes(Word& word, const WordContext& context, size_t begin, bool decodes) {
  const size_t inside = ++at_;
  while (at_ < text_.size() && text_[at_] != '\'') at_ += decodes && text_[at_] == '\\' ? 2 : 1;
  if (at_ >= text_.size()) return fail("no closing ' matches this", begin);
  std::string text{text_.substr(inside, at_++ - inside)};
  if (decodes) {
    text = decode_escapes(text);
    text.resize(std::min(text.find('\0'), text.size()));
  }
  if (context.quoting != Quoting::porous) return add_literal(word, text, true, begin);
  const bool keeps_quotes = context.quoted && !decodes;
  expand_later(word, keeps_quotes ? excerpt(begin, at_) : Excerpt{.start = inside, .text = std::move(text)});
}

void Grammar::read_double_quotes(Word& word, size_t begin) {
  ++at_;
  const bool empty = peek() == '"';
  read_parts(word, kDoubleQuotes);
  close('"', begin);
  if (empty) add_literal(word, "", true, begin);
}

void Grammar::read_expansions(Word& word) {
  read_parts(word, kDocument);
  if (!error_) return;
  // The last part is where it went wrong, and bash would run nothing of that one.
  if (!word.parts.empty() && word.parts.back().kind != Part::Kind::literal) word.parts.pop_back();
  word.parts.push_back({.kind = Part::Kind::unparsed,
                        .quoted = true,
                        .span = span(0, text_.size()),
                        .text = std::string{text_}});
}

Part& Grammar::add_part(Word& word, Part::Kind kind, bool quoted) {
  count_node();
  Part& part = word.parts.emplace_back();
  part.kind = kind;
  part.quoted = quoted;
  return part;
}

void Grammar::add_literal(Word& word, std::string_view text, bool quoted, size_t begin) {
  const SourceRange covered = span_from(begin);
  if (word.parts.empty() || word.parts.back().kind != Part::Kind::literal ||
      word.parts.back().quoted != quoted)
    add_part(word, Part::Kind::literal, quoted).span = covered;
  word.parts.back().text += text;
  word.parts.back().span.end = covered.end;
}

}  // namespace gatesh::shell
