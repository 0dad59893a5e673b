// Splits SQL into statements of tokens, so that what is only quoted or commented is never read as a verb.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gatesh::inside {

struct SqlToken {
  enum class Kind : uint8_t {
    word,     // in lower case; `a.b` is one
    name,     // "quoted" or `quoted`
    literal,  // a string or a number
    symbol,
    client_line,  // a whole line for the client: `\! ls`, `.read x.sql`
  };
  Kind kind = Kind::word;
  std::string text;

  [[nodiscard]] bool is(std::string_view word) const {
    return (kind == Kind::word || kind == Kind::symbol) && text == word;
  }
};

using SqlStatement = std::vector<SqlToken>;

// MySQL differs in where strings and comments end: it has backslash escapes, `#`, and `/*! code */`.
enum class SqlDialect : uint8_t { standard, mysql };

[[nodiscard]] std::vector<SqlStatement> split_sql(std::string_view text, SqlDialect dialect);

}  // namespace gatesh::inside
