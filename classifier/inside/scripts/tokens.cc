#include "classifier/inside/scripts/tokens.h"

#include <cctype>
#include <utility>

#include "base/text.h"
#include "classifier/shell/escapes.h"

namespace gatesh::inside::scripts {
namespace {

using TokenKind = Token::Kind;

constexpr int kMaxStringNesting = 6;
constexpr size_t kMaxInterpolationBytes = 1000;
constexpr std::string_view kLongSymbols[] = {
    "===", "!==", "...", "==", "!=", "<=", ">=", "=>", "->", "::", "?.",
    "??",  "||",  "&&",  "+=", ".=", ":=", "=~", "<<", ">>", "..", "//"};

// How code is embedded in a string.
enum class Embedding : uint8_t { none, braces, dollar_braces, hash_braces, sigils };

struct StringStyle {
  Embedding embedding = Embedding::none;
  bool escapes = true;
};

bool in_identifier(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

char closer_of(char opener) {
  const size_t index = std::string_view{"([{<"}.find(opener);
  return index == std::string_view::npos ? opener : ")]}>"[index];
}

// The offset of what closes the delimiter at the start of `text`, or its size.
size_t find_closer(std::string_view text) {
  const char closer = closer_of(text.front());
  size_t depth = 0;
  for (size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '\\')
      ++i;
    else if (text[i] == closer && depth-- == 0)
      return i;
    else if (text[i] == text.front())
      ++depth;
  }
  return text.size();
}

class Tokenizer {
 public:
  Tokenizer(Language language, std::string_view code, Tokens& tokens, int depth)
      : language_{language}, rest_{code}, tokens_{tokens}, depth_{depth} {}

  void run() {
    while (!rest_.empty()) next();
    while (!open_.empty()) close();
  }

 private:
  [[nodiscard]] bool in(std::initializer_list<Language> languages) const { return has(languages, language_); }
  [[nodiscard]] char at(size_t offset) const { return offset < rest_.size() ? rest_[offset] : '\0'; }

  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_identifier() {
    return take(static_cast<size_t>(std::ranges::find_if_not(rest_, in_identifier) - rest_.begin()));
  }

  std::string_view take_delimited() {
    if (rest_.empty()) return {};
    const std::string_view inside = take(find_closer(rest_)).substr(1);
    take(1);
    return inside;
  }

  Token& add(TokenKind kind, std::string_view text) {
    tokens_.push_back({.kind = kind, .text = std::string{text}, .spaced = spaced_});
    spaced_ = false;
    return tokens_.back();
  }

  void open(std::string_view bracket) {
    open_.push_back(tokens_.size());
    add(TokenKind::open, bracket);
  }

  void close() {
    if (open_.empty()) return;
    tokens_[open_.back()].partner = static_cast<uint32_t>(tokens_.size());
    add(TokenKind::close, ")").partner = static_cast<uint32_t>(open_.back());
    open_.pop_back();
  }

  [[nodiscard]] bool expects_operand() const {
    if (tokens_.empty()) return true;
    const Token& last = tokens_.back();
    if (last.kind == TokenKind::name)
      return !last.sigil &&
             is_one_of(last.text, {"return", "if", "unless", "and", "or", "not", "split", "when", "grep"});
    return last.kind == TokenKind::symbol || last.kind == TokenKind::open ||
           last.kind == TokenKind::newline ||
           (language_ == Language::awk && last.kind == TokenKind::close && tokens_[last.partner].is("{"));
  }

  void next() {
    const char c = rest_.front();
    if (c == '\n') return newline();
    if (c == '\\' || std::isspace(static_cast<unsigned char>(c)) != 0) {
      take(rest_.starts_with("\\\n") ? 2 : 1);
      spaced_ = true;
    } else if (skip_comment() || quoted() || here_document() || variable()) {
      return;
    } else if (c == '/' && !in({Language::python, Language::php, Language::lua}) && expects_operand()) {
      regular_expression();
    } else if (in_identifier(c)) {
      identifier();
    } else if (c == '(' || c == '[' || c == '{') {
      open(take(1));
    } else if (c == ')' || c == ']' || c == '}') {
      take(1);
      close();
    } else {
      symbol();
    }
  }

  void symbol() {
    const auto* found =
        std::ranges::find_if(kLongSymbols, [&](auto text) { return rest_.starts_with(text); });
    std::string_view text = take(found == std::end(kLongSymbols) ? 1 : found->size());
    // From here on, `+` joins strings and `.` picks a member, in every language.
    if (in({Language::perl, Language::php}) && text.front() == '.') text = text == ".=" ? "+=" : "+";
    if (language_ == Language::lua && text == "..") text = "+";
    if (is_one_of(text, {"::", "?."}) || (text == "->" && !in({Language::python})) ||
        (text == ":" && in({Language::lua})))
      text = ".";
    if (text == "." && !tokens_.empty() && tokens_.back().kind == TokenKind::newline) tokens_.pop_back();
    add(TokenKind::symbol, text);
  }

  void newline() {
    take(1);
    take(std::exchange(document_bytes_, 0));
    // Documentation runs from a line such as `=head1` to `=cut`, or from `=begin` to `=end`.
    if (in({Language::perl, Language::ruby}) && at(0) == '=' && in_identifier(at(1))) {
      take(rest_.find(in({Language::perl}) ? "\n=cut" : "\n=end"));
      take(rest_.find('\n', 1));
    }
    spaced_ = true;
    const bool bracketed =
        !open_.empty() && (language_ == Language::python || !tokens_[open_.back()].is("{"));
    if (bracketed || in({Language::perl, Language::php})) return;
    if (tokens_.empty() || tokens_.back().kind != TokenKind::newline) add(TokenKind::newline, "\n");
    tokens_.back().partner = static_cast<uint32_t>(std::min(rest_.find_first_not_of(" \t"), rest_.size()));
  }

  bool skip_comment() {
    const bool slashes = in({Language::node, Language::php});
    if (slashes && rest_.starts_with("/*")) {
      take(rest_.find("*/", 2));
      take(2);
      return true;
    }
    const bool hash = rest_.front() == '#' && (!in({Language::node, Language::lua}) || at(1) == '!');
    if (!hash && !(slashes && rest_.starts_with("//")) && !(in({Language::lua}) && rest_.starts_with("--")))
      return false;
    take(rest_.find('\n'));
    return true;
  }

  // It ends with its line at the latest, so a division that is taken for one hides little.
  void regular_expression() {
    bool in_class = false;
    size_t end = 1;
    for (; end < rest_.size() && at(end) != '\n' && (in_class || at(end) != '/');
         end += at(end) == '\\' ? 2 : 1)
      in_class = at(end) == '[' || (in_class && at(end) != ']');
    take(end + 1);
    take_identifier();
    add(TokenKind::pattern, "");
  }

  bool variable() {
    const char c = rest_.front();
    if (in({Language::ruby}) && c == ':' && in_identifier(at(1)) && (spaced_ || expects_operand())) {
      take(1);
      add(TokenKind::literal, take_identifier());
      return true;
    }
    if (in({Language::perl}) && c == '<') return line_from_handle();
    const bool sigil = (c == '$' && !in({Language::python})) ||
                       (c == '@' && in({Language::perl, Language::ruby})) ||
                       (c == '%' && in({Language::perl}) && in_identifier(at(1)));
    if (!sigil) return false;
    take(1);
    // $' and $# are variables, not a string and a comment.
    if (in({Language::perl, Language::ruby}) && has(std::string_view{"'\"`#/"}, at(0))) take(1);
    const std::string_view name = take_identifier();
    add(TokenKind::name, in({Language::node, Language::awk}) ? concat('$', name) : name).sigil =
        !in({Language::node});
    return true;
  }

  // Perl's <HANDLE>, <$handle> and <> stand for what the handle holds.
  bool line_from_handle() {
    const size_t start = at(1) == '$' ? 2 : 1;
    size_t end = start;
    while (in_identifier(at(end))) ++end;
    if (at(end) != '>') return false;
    const std::string_view name = take(end + 1).substr(start, end - start);
    add(TokenKind::name, name.empty() ? "STDIN" : name).sigil = true;
    return true;
  }

  void identifier() {
    const bool is_member = !tokens_.empty() && tokens_.back().is(".");
    const std::string_view name = take_identifier();
    if (std::isdigit(static_cast<unsigned char>(name.front())) != 0) {
      add(TokenKind::literal, name);
    } else if (in({Language::python}) && name.size() <= 2 && (at(0) == '"' || at(0) == '\'') &&
               name.find_first_not_of("rRbBfFuU") == std::string_view::npos) {
      const std::string prefix = to_lower(name);
      python_string({contains(prefix, "f") ? Embedding::braces : Embedding::none, !contains(prefix, "r")});
    } else if (in({Language::perl}) && !is_member &&
               is_one_of(name, {"q", "qq", "qw", "qx", "qr", "m", "s", "tr", "y"}) &&
               has(std::string_view{"([{</|!#'\"~@%:"}, at(0))) {
      quote_operator(name);
    } else {
      add(TokenKind::name, name);
      if (in({Language::ruby}) && (at(0) == '?' || at(0) == '!') && at(1) != '=') take(1);
    }
  }

  // Perl's q() family, and Ruby's %() family by the same names.
  void quote_operator(std::string_view name) {
    const char opener = rest_.front();
    const std::string_view inside = take_delimited();
    if (name == "qw") {
      open("[");
      for (const std::string_view line : split(inside, '\n'))
        for (const std::string_view word : split(line, ' '))
          add(TokenKind::literal, word), add(TokenKind::symbol, ",");
      close();
    } else if (name == "qx") {
      command(inside);
    } else if (name == "q" || name == "qq") {
      string(inside, name == "q" ? StringStyle{.escapes = false} : double_quoted());
    } else {
      if (is_one_of(name, {"s", "tr", "y"}) && !rest_.empty()) {
        // The middle slash of s/a/b/ also opens the second half.
        if (closer_of(opener) == opener) rest_ = {rest_.data() - 1, rest_.size() + 1};
        take_delimited();
      }
      take_identifier();
      add(TokenKind::pattern, "");
    }
  }

  [[nodiscard]] StringStyle double_quoted() const {
    return {in({Language::ruby})                  ? Embedding::hash_braces
            : in({Language::perl, Language::php}) ? Embedding::sigils
                                                  : Embedding::none};
  }

  bool quoted() {
    const char c = rest_.front();
    if (c == '%' && in({Language::ruby}) && (spaced_ || expects_operand())) {
      const size_t kind = std::string_view{"qQwWixr"}.find(at(1));
      const size_t length = kind == std::string_view::npos ? 1 : 2;
      if (!has(std::string_view{"([{<|/!"}, at(length))) return false;
      constexpr std::string_view names[] = {"q", "qq", "qw", "qw", "qw", "qx", "qr"};
      take(length);
      quote_operator(length == 1 ? "qq" : names[kind]);
    } else if (c == '`' && in({Language::node})) {
      string(take_template(), {Embedding::dollar_braces});
    } else if (c == '`') {
      command(take_delimited());
    } else if (c != '"' && c != '\'') {
      return false;
    } else if (in({Language::python})) {
      python_string({});
    } else {
      string(take_delimited(),
             c == '"' ? double_quoted() : StringStyle{.escapes = in({Language::node, Language::lua})});
    }
    return true;
  }

  // A template may hold others, inside ${ }.
  std::string_view take_template() {
    size_t end = 1;
    while (end < rest_.size() && at(end) != '`') {
      const bool embeds = at(end) == '$' && at(end + 1) == '{';
      end += embeds            ? 1 + find_closer(rest_.substr(end + 1, kMaxInterpolationBytes))
             : at(end) == '\\' ? 2
                               : 1;
    }
    const std::string_view inside = take(end).substr(1);
    take(1);
    return inside;
  }

  void python_string(StringStyle style) {
    const std::string_view quote = take(at(1) == at(0) && at(2) == at(0) ? 3 : 1);
    size_t end = 0;
    while (end < rest_.size() && !rest_.substr(end).starts_with(quote) &&
           (quote.size() == 3 || at(end) != '\n'))
      end += at(end) == '\\' ? 2 : 1;
    // Neighbouring strings are one.
    if (tokens_.size() == string_end_) add(TokenKind::symbol, "+");
    string(take(end), style);
    string_end_ = tokens_.size();
    if (at(0) != '\n') take(quote.size());
  }

  // <<~END, <<"END" and PHP's <<<END. The text is skipped when the line ends.
  bool here_document() {
    if (!rest_.starts_with("<<") || !in({Language::ruby, Language::perl, Language::php})) return false;
    const size_t start = std::min(rest_.substr(0, 6).find_first_not_of("<~-'\""), rest_.size());
    if (std::isupper(static_cast<unsigned char>(at(start))) == 0) return false;
    const std::string_view opening = take(start);
    const std::string_view delimiter = take_identifier();
    if (opening.ends_with('\'') || opening.ends_with('"')) take(1);
    const size_t next_line =
        std::min(rest_.substr(0, kMaxInterpolationBytes).find('\n'), rest_.size() - 1) + 1;
    const std::string_view below = rest_.substr(std::min(next_line + document_bytes_, rest_.size()));
    size_t end = 0;
    while (end < below.size() && !trim(below.substr(end, below.find('\n', end) - end)).starts_with(delimiter))
      end = std::min(below.find('\n', end), below.size() - 1) + 1;
    document_bytes_ += end;
    string(below.substr(0, end), opening.ends_with('\'') ? StringStyle{.escapes = false} : double_quoted());
    return true;
  }

  void command(std::string_view text) {
    add(TokenKind::name, kBacktick);
    open("(");
    string(text, double_quoted());
    close();
  }

  // The length of the code embedded at the start of `text`, with its markers; 0 if there is none.
  static size_t embedded_length(std::string_view text, Embedding embedding) {
    text = text.substr(0, kMaxInterpolationBytes);
    const auto braces = [&](size_t from) {
      return std::min(from + find_closer(text.substr(from)) + 1, text.size());
    };
    if (embedding == Embedding::braces) return text.starts_with('{') ? braces(0) : 0;
    if (text.starts_with(embedding == Embedding::hash_braces ? "#{" : "${")) return braces(1);
    if (embedding != Embedding::sigils) return 0;
    if (text.starts_with("{$")) return braces(0);
    if (text.size() < 2 || text.front() != '$' || !in_identifier(text[1])) return 0;
    const auto end =
        static_cast<size_t>(std::find_if_not(text.begin() + 1, text.end(), in_identifier) - text.begin());
    return end < text.size() && (text[end] == '{' || text[end] == '[') ? braces(end) : end;
  }

  void string(std::string_view text, StringStyle style) {
    const auto literal = [&](std::string_view piece) {
      add(TokenKind::literal, style.escapes && contains(piece, "\\") ? shell::decode_escapes(piece) : piece);
    };
    if (style.embedding == Embedding::none || depth_ > kMaxStringNesting ||
        text.find_first_of("{$") == std::string_view::npos)
      return literal(text);
    open("(");
    for (size_t i = 0; i < text.size();) {
      const bool doubled =
          style.embedding == Embedding::braces && (text.substr(i, 2) == "{{" || text.substr(i, 2) == "}}");
      const size_t length = doubled ? 2 : embedded_length(text.substr(i), style.embedding);
      if (length == 0) {
        i += text[i] == '\\' && style.escapes ? 2 : 1;
        continue;
      }
      literal(text.substr(0, doubled ? i + 1 : i));
      add(TokenKind::symbol, "+");
      if (!doubled) embedded(text.substr(i, length));
      text.remove_prefix(i + length);
      i = 0;
    }
    literal(text);
    close();
  }

  void embedded(std::string_view code) {
    if (const size_t brace = code.substr(0, 2).find('{'); brace != std::string_view::npos)
      code = code.substr(brace + 1, code.size() - brace - 2);
    open("(");
    Tokenizer{language_, code, tokens_, depth_ + 1}.run();
    close();
    add(TokenKind::symbol, "+");
  }

  Language language_;
  std::string_view rest_;
  Tokens& tokens_;
  int depth_;
  std::vector<size_t> open_;
  bool spaced_ = false;
  size_t document_bytes_ = 0;
  size_t string_end_ = SIZE_MAX;
};

}  // namespace

Tokens tokenize(Language language, std::string_view code) {
  Tokens tokens;
  tokens.reserve(code.size() / 8);
  Tokenizer{language, code, tokens, 0}.run();
  return tokens;
}

}  // namespace gatesh::inside::scripts
