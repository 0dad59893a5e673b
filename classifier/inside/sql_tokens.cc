#include "classifier/inside/sql_tokens.h"

#include <cctype>

#include "base/text.h"

namespace gatesh::inside {
namespace {

bool in_sql_word(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || c == '.' || byte >= 0x80;
}

// Takes the text before `end`, and `end` with it.
std::string_view take_through(std::string_view& text, std::string_view end) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(std::min(taken.size() + end.size(), text.size()));
  return taken;
}

std::string take_quoted(std::string_view& text, bool backslashes) {
  std::string inside;
  size_t i = 1;
  for (; i < text.size(); ++i) {
    const bool has_next = i + 1 < text.size();
    if (has_next && ((backslashes && text[i] == '\\') || (text[i] == text[0] && text[i + 1] == text[0])))
      ++i;
    else if (text[i] == text[0])
      break;
    inside += text[i];
  }
  text.remove_prefix(std::min(i + 1, text.size()));
  return inside;
}

// The `$body$` that opens a PostgreSQL string, if one starts here.
std::string_view dollar_quote(std::string_view text) {
  if (!text.starts_with('$')) return {};
  size_t end = 1;
  while (end < text.size() && in_sql_word(text[end])) ++end;
  return text.substr(end).starts_with('$') ? text.substr(0, end + 1) : "";
}

}  // namespace

std::vector<SqlStatement> split_sql(std::string_view text, SqlDialect dialect) {
  using Kind = SqlToken::Kind;
  const bool mysql = dialect == SqlDialect::mysql;
  std::vector<SqlStatement> statements(1);
  const auto finish = [&] {
    if (!statements.back().empty()) statements.emplace_back();
  };
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  while (!text.empty()) {
    SqlStatement& tokens = statements.back();
    const char c = text.front();
    if (text.starts_with("--") || (mysql && c == '#')) {
      take_through(text, "\n");
    } else if (mysql && text.starts_with("/*!")) {
      text.remove_prefix(std::min(text.find_first_not_of("0123456789", 3), text.size()));
    } else if (text.starts_with("/*")) {
      take_through(text, "*/");
    } else if (c == '\\' || (c == '.' && tokens.empty())) {
      finish();
      statements.back().push_back({Kind::client_line, std::string{trim(take_through(text, "\n"))}});
      finish();
    } else if (c == '\'' || c == '"' || c == '`') {
      const bool escaped_string = !tokens.empty() && tokens.back().is("e");
      tokens.push_back({c == '\'' ? Kind::literal : Kind::name, take_quoted(text, mysql || escaped_string)});
    } else if (const std::string_view tag = dollar_quote(text); !tag.empty() && !mysql) {
      text.remove_prefix(tag.size());
      tokens.push_back({Kind::literal, std::string{take_through(text, tag)}});
    } else if (in_sql_word(c)) {
      const auto length = static_cast<size_t>(std::ranges::find_if_not(text, in_sql_word) - text.begin());
      std::string word = to_lower(text.substr(0, length));
      text.remove_prefix(length);
      if (word == "go" && (text.starts_with('\n') || text.starts_with('\r')))  // SQL Server's end of a batch
        finish();
      else
        tokens.push_back({c >= '0' && c <= '9' ? Kind::literal : Kind::word, std::move(word)});
    } else {
      text.remove_prefix(1);
      if (c == ';')
        finish();
      else if (std::isspace(static_cast<unsigned char>(c)) == 0)
        tokens.push_back({Kind::symbol, std::string(1, c)});
    }
  }
  if (statements.back().empty()) statements.pop_back();
  return statements;
}

}  // namespace gatesh::inside
