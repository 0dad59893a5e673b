// bash's word expansions, over values that may be partly unknown. Substitutions in a word are walked.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "classifier/effects/walker.h"

namespace gatesh::effects {

// Past these, a word stands for unknown files under its fixed part.
inline constexpr size_t kMaxBraceWords = 1024;
inline constexpr size_t kMaxGlobEntries = 10'000;  // looked at for one word

// Braces, tildes, parameters, substitutions, splitting and globs.
void expand_word(Walker& walker, State& state, const shell::Word& word, Values& words);
// With no braces, splitting or globs, as in an assignment.
[[nodiscard]] Value expand_whole(Walker& walker, State& state, const shell::Word& word);
// As a pattern for matches_glob, with what was quoted escaped.
[[nodiscard]] Value expand_pattern(Walker& walker, State& state, const shell::Word& word);
// The result is known only for plain sums. Variables that it may change become unknown.
Value expand_arithmetic(Walker& walker, State& state, const shell::Word& expression);

// Walks the substitutions in text that bash expands a second time, such as a prompt.
void expand_again(Walker& walker, State& state, const Value& value);
// Does so for text such as `a[$(b)]`, whose subscript runs wherever it is taken as a name or a number.
void expand_if_element(Walker& walker, State& state, const Value& value);

// `${…}`: one value, or one for each item of `$@` or an array (parameters.cc).
[[nodiscard]] Values expand_parameter(Walker& walker, State& state, const shell::Parameter& parameter);

// ---- Patterns (globs.cc)

[[nodiscard]] bool matches_glob(const std::string& pattern, const std::string& text);
[[nodiscard]] std::string escape_glob(std::string_view text);
[[nodiscard]] bool has_glob(std::string_view pattern);
// The paths that match. `word` is the same text without escapes, which stands if there are none.
void expand_glob(Walker& walker, const State& state, std::string_view pattern, const Value& word,
                 Values& words);
// Braces, commas and dots count only where no backslash escapes them. Nothing if there would be too many.
[[nodiscard]] std::optional<Strings> expand_braces(const std::string& pattern);

}  // namespace gatesh::effects
