// One tokenizer for the scripting languages. It knows their strings, comments and regular expressions, so
// text that is only quoted is never read as code. It accepts anything, and brackets always come out paired.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gatesh::inside::scripts {

enum class Language : uint8_t { python, node, ruby, perl, php, lua, awk };

// A string with code in it becomes an expression, ("a" + (b)), and `a command` a call of kBacktick.
inline constexpr std::string_view kBacktick = "qx";

struct Token {
  enum class Kind : uint8_t { name, literal, symbol, open, close, newline, pattern };
  Kind kind = Kind::name;
  std::string text;      // a name has no sigil, and a string no quotes or escapes
  uint32_t partner = 0;  // of a bracket, the index of the other; of a newline, the next line's indentation
  bool spaced = false;   // a blank precedes it
  bool sigil = false;    // a variable for certain: $x, @x

  [[nodiscard]] bool is(std::string_view word) const {
    return kind != Kind::literal && !sigil && text == word;
  }
};

using Tokens = std::vector<Token>;

[[nodiscard]] Tokens tokenize(Language language, std::string_view code);

}  // namespace gatesh::inside::scripts
