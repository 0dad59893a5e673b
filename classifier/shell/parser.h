// Turns text into a tree as bash 5 would. Takes any bytes, and time and memory linear in their number.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "classifier/shell/ast.h"

namespace gatesh::shell {

inline constexpr size_t kMaxScriptBytes = size_t{4} << 20;
inline constexpr int kMaxNesting = 100;       // compound commands and expansions inside one another
inline constexpr size_t kMaxNodes = 500'000;  // commands and pieces of words

struct SyntaxError {
  std::string message;  // "unexpected `fi`"
  size_t offset = 0;
  size_t line = 1;
  size_t column = 1;
  // We gave up where bash may go on (past a limit, say, or at a NUL byte), so any of the text might run.
  bool over_limit = false;
  bool at_end = false;  // more text might mend it

  // "line 3, column 1: unexpected `fi`".
  [[nodiscard]] std::string text() const;
};

struct Script {
  // With an error, the complete lines before it: bash runs those before it notices.
  List statements;
  std::optional<SyntaxError> error;
};

[[nodiscard]] Script parse(std::string_view text);

// Text that bash expands as if in double quotes, though it never was a word: a prompt, or a subscript that
// reaches arithmetic inside a value. What does not parse becomes an `unparsed` part.
[[nodiscard]] Word parse_expansions(std::string_view text);

}  // namespace gatesh::shell
