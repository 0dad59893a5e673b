#include "classifier/shell/cursor.h"

#include <algorithm>

#include "base/text.h"

namespace gatesh::shell {

size_t Excerpt::origin(size_t at) const {
  return start + at + static_cast<size_t>(std::ranges::upper_bound(gaps, at) - gaps.begin());
}

Cursor::Nested::Nested(Cursor& cursor) : allowance_{cursor.allowance_} {
  if (--allowance_.nesting < 0) cursor.give_up(concat("nested more than ", kMaxNesting, " levels deep"));
}

bool Cursor::take(char c) {
  if (peek() != c) return false;
  ++at_;
  return true;
}

bool Cursor::take(std::string_view symbol) {
  size_t at = at_;
  for (const char c : symbol) {
    at = past_continuations(at);
    if (raw(at++) != c) return false;
  }
  at_ = at;
  return true;
}

std::string Cursor::take_while(bool (*belongs)(char)) {
  std::string taken;
  while (belongs(peek())) taken += text_[at_++];
  return taken;
}

void Cursor::skip_blanks() {
  while (peek() == ' ' || peek() == '\t') ++at_;
  if (raw(at_) == '#') at_ = std::min(text_.find('\n', at_), text_.size());
}

std::string Cursor::short_word() {
  constexpr size_t longest = std::string_view{"function"}.size();
  std::string word;
  size_t at = past_continuations(at_);
  for (; !ends_word(raw(at)); at = after(at)) {
    if (word.size() == longest) return {};
    word += text_[at];
  }
  const bool goes_on = (raw(at) == '<' || raw(at) == '>') && raw(after(at)) == '(';
  if (goes_on) word.clear();
  return word;
}

bool Cursor::take_word(std::string_view word) {
  return peek() == word.front() && short_word() == word && take(word);
}

uint32_t Cursor::origin(size_t at) const {
  if (excerpt_ == nullptr) return static_cast<uint32_t>(at);
  // A here-document that meets the end of the text gains a last newline.
  return parent_->origin(std::min(excerpt_->origin(at), parent_->text_.size()));
}

void Cursor::fail(std::string message, size_t at) {
  if (!error_)
    error_ = SyntaxError{
        .message = std::move(message), .offset = origin(at), .at_end = at_ >= text_.size() && !excerpt_};
  at_ = text_.size();
}

void Cursor::give_up(std::string message) {
  if (error_) return;
  fail(std::move(message), at_);
  error_->over_limit = true;
}

void Cursor::unexpected(std::string_view wanted) {
  if (error_) return;
  constexpr size_t longest_shown = 30;
  const char c = peek();
  size_t end = at_ + 1;
  while (end - at_ < longest_shown && (ends_word(c) ? raw(end) == c : !ends_word(raw(end)))) ++end;
  const std::string found = c == '\0'   ? "end of text"
                            : c == '\n' ? "end of line"
                                        : concat('`', printable(text_.substr(at_, end - at_)), '`');
  fail(concat("unexpected ", found, wanted.empty() ? "" : concat(" where ", wanted, " should be")), at_);
}

void Cursor::close(char closer, size_t opened_at) {
  if (take(closer)) return;
  if (peek() != '\0') return unexpected(concat('`', closer, '`'));
  fail(concat("no closing ", closer, " matches this"), opened_at);
}

void Cursor::adopt_limit(const Cursor& inner) {
  if (error_ || !inner.error_ || !inner.error_->over_limit) return;
  error_ = inner.error_;
  at_ = text_.size();
}

void Cursor::count_node() {
  if (allowance_.nodes == 0) return give_up(concat("more than ", kMaxNodes, " commands and words"));
  --allowance_.nodes;
}

void Cursor::count_reread(size_t bytes) {
  if (bytes > allowance_.reread_bytes) return give_up("too much nested text that has to be read twice");
  allowance_.reread_bytes -= bytes;
}

}  // namespace gatesh::shell
