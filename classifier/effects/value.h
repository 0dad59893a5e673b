// A word, a variable's value or the data in a pipe, as far as it can be known before the command runs.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/grant.h"

namespace gatesh::effects {

// Says that a value holds data from one of the walker's sources.
struct Mark {
  int source = 0;
  bool legible = true;  // false once a program has worked on it that is not known to print its input
  bool intact = true;   // false once it may have been cut up or respelled, so that no mask would fit it

  auto operator<=>(const Mark&) const = default;
};

struct Value {
  // Works out text that costs a look at the disk, such as the output of `cat` or `find`.
  using Lookup = std::function<std::optional<std::string>()>;

  std::string text;
  bool known = true;                     // false if `text` has gaps
  bool from_unset = false;               // an unset variable in it was taken as empty
  bool own = false;                      // names a process that this command started
  bool fresh = false;                    // its gaps are only dates and random numbers
  std::string written;                   // the word's source text, kept where `text` is incomplete or secret
  std::vector<Mark> marks;               // sorted
  std::shared_ptr<const Lookup> lookup;  // for the whole of `text`
  bool worth_looking_up = true;          // even for a program that only reads what it names

  [[nodiscard]] static Value of(std::string_view text) { return {.text = std::string{text}}; }
  [[nodiscard]] static Value unknown() { return {.text = std::string{kGap}, .known = false}; }
  // The name of some file under the folder.
  [[nodiscard]] static Value under(std::string_view folder);

  [[nodiscard]] bool is(std::string_view word) const { return known && text == word; }
  [[nodiscard]] bool empty() const { return text.empty(); }
  // For people, and for matching rules.
  [[nodiscard]] const std::string& shown() const { return written.empty() ? text : written; }

  // The same history with other text, which keeps any gaps: a piece of this value, for instance.
  [[nodiscard]] Value with_text(std::string_view other) const;
  [[nodiscard]] Value substr(size_t start, size_t count = std::string::npos) const;
  // With no mark intact.
  [[nodiscard]] Value altered() const;
  // With its lookup done.
  [[nodiscard]] Value resolved() const;

  void append(const Value& more);
  void add_marks(const Value& other);

  bool operator==(const Value&) const = default;
};

using Values = std::vector<Value>;
using Words = std::span<const Value>;

// Either of two values.
[[nodiscard]] Value either(const Value& one, const Value& other);
[[nodiscard]] Value join_values(Words words, std::string_view separator = " ");
// The pieces that are not empty.
[[nodiscard]] Values split_value(const Value& value, std::string_view separators);
// The words from `start` on, if there are that many.
[[nodiscard]] inline Words words_from(Words words, size_t start) {
  return words.subspan(std::min(start, words.size()));
}

}  // namespace gatesh::effects
