// The parser's view of its text: characters with line continuations skipped, positions in the original
// script, the first error, and the limits. After an error the cursor stands at the end, so every loop stops.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "classifier/shell/parser.h"

namespace gatesh::shell {

inline constexpr std::string_view kMetacharacters = " \t\n;&|()<>";

// The end of the text, '\0', ends a word too.
constexpr bool ends_word(char c) { return c == '\0' || kMetacharacters.find(c) != std::string_view::npos; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool starts_name(char c) { return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool continues_name(char c) { return starts_name(c) || is_digit(c); }

// What one parse may still spend, shared with the parsers of its excerpts.
struct ParseBudget {
  size_t reread_bytes = 0;
  size_t nodes = kMaxNodes;
  int nesting = kMaxNesting;
};

// Text that bash cuts out first and parses later, such as the inside of backticks.
struct Excerpt {
  size_t start = 0;
  std::string text;
  std::vector<uint32_t> gaps;  // for each byte left out, the offset in `text` where it stood

  // Where the byte at `at` stands in the text that this was cut from.
  [[nodiscard]] size_t origin(size_t at) const;
  void leave_out(size_t bytes) { gaps.insert(gaps.end(), bytes, static_cast<uint32_t>(text.size())); }
};

class Cursor {
 public:
  Cursor(std::string_view text, ParseBudget& allowance) : text_{text}, allowance_{allowance} {}
  Cursor(const Excerpt& excerpt, const Cursor& parent)
      : text_{excerpt.text}, allowance_{parent.allowance_}, excerpt_{&excerpt}, parent_{&parent} {}

  [[nodiscard]] const std::optional<SyntaxError>& error() const { return error_; }

 protected:
  // Counts one level of nesting for as long as it lives.
  class Nested {
   public:
    explicit Nested(Cursor& cursor);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { ++allowance_.nesting; }

   private:
    ParseBudget& allowance_;
  };

  [[nodiscard]] char raw(size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  [[nodiscard]] size_t past_continuations(size_t at) const {
    while (raw(at) == '\\' && raw(at + 1) == '\n') at += 2;
    return at;
  }
  [[nodiscard]] size_t after(size_t at) const { return past_continuations(at + 1); }

  // '\0' at the end.
  char peek() { return raw(at_ = past_continuations(at_)); }
  [[nodiscard]] char peek_second() const { return raw(after(past_continuations(at_))); }
  bool take(char c);
  bool take(std::string_view symbol);
  std::string take_while(bool (*belongs)(char));
  void skip_blanks();  // and a comment
  [[nodiscard]] bool at_process_substitution() {
    return (peek() == '<' || peek() == '>') && peek_second() == '(';
  }
  [[nodiscard]] bool at_word() { return !ends_word(peek()) || at_process_substitution(); }

  // The next word as written, for comparing with reserved words; empty if it is too long to be one.
  [[nodiscard]] std::string short_word();
  bool take_word(std::string_view word);

  [[nodiscard]] SourceRange span(size_t begin, size_t end) const { return {origin(begin), origin(end)}; }
  [[nodiscard]] SourceRange span_from(size_t begin) const { return span(begin, at_); }

  void fail(std::string message, size_t at);
  void give_up(std::string message);
  void unexpected(std::string_view wanted = {});
  void close(char closer, size_t opened_at);  // takes it, or fails
  void adopt_limit(const Cursor& inner);
  void count_node();
  void count_reread(size_t bytes);

  std::string_view text_;
  size_t at_ = 0;
  std::optional<SyntaxError> error_;

 private:
  [[nodiscard]] uint32_t origin(size_t at) const;

  ParseBudget& allowance_;
  const Excerpt* excerpt_ = nullptr;
  const Cursor* parent_ = nullptr;
};

}  // namespace gatesh::shell
