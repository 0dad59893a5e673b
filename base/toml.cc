#include "base/toml.h"

namespace gatesh {
namespace {

// `literal` has its quotation marks. Escapes by number are left as they are.
std::string toml_string_text(std::string_view literal) {
  const size_t marks = literal.size() >= 6 && literal[1] == literal[0] ? 3 : 1;
  const std::string_view body = literal.substr(marks, literal.size() - 2 * marks);
  if (literal[0] == '\'') return std::string{body};
  std::string text;
  for (size_t at = 0; at < body.size(); ++at) {
    if (body[at] != '\\' || at + 1 == body.size()) {
      text += body[at];
      continue;
    }
    switch (body[++at]) {
      case 'n': text += '\n'; break;
      case 't': text += '\t'; break;
      case '"':
      case '\\': text += body[at]; break;
      case ' ':
      case '\r':
      case '\n': at = std::min(body.find_first_not_of(" \t\r\n", at), body.size()) - 1; break;
      default: text += body.substr(at - 1, 2);
    }
  }
  return text;
}

class TomlScanner {
 public:
  explicit TomlScanner(const std::string& text)
      : text_{text}, at_{text.starts_with("\xEF\xBB\xBF") ? 3U : 0U} {}

  Result<std::vector<TomlStatement>> scan() && {
    std::vector<TomlStatement> statements;
    Strings table;
    // TOML does not end a line there, so a comment would swallow the rest.
    for (size_t at = 0; (at = text_.find('\r', at)) != std::string::npos;)
      if (text_[++at] != '\n')
        return Error{.cause = "a line ends in a carriage return alone", .remedy = "save it with LF or CRLF"};
    while (at_ < text_.size()) {
      TomlStatement statement{.begin = at_};
      skip(" \t\r");
      if (next() == '[') {
        skip("[");
        table.clear();
        if (!read_keys(table) || next() != ']') return malformed();
        statement.keys = table;
      } else if (next() != '#' && next() != '\n' && at_ < text_.size()) {
        statement.keys = table;
        if (!read_keys(statement.keys) || next() != '=' || !read_value(statement)) return malformed();
      }
      at_ = std::min(text_.find('\n', at_), text_.size() - 1) + 1;
      statement.table_depth = table.size();
      statement.end = at_;
      if (!statement.keys.empty()) statements.push_back(std::move(statement));
    }
    return statements;
  }

 private:
  [[nodiscard]] char next() const { return at_ < text_.size() ? text_[at_] : '\0'; }
  void skip(std::string_view letters) { at_ = std::min(text_.find_first_not_of(letters, at_), text_.size()); }

  [[nodiscard]] Error malformed() const {
    return {
        .cause = concat("line ", std::ranges::count(text_.substr(0, at_), '\n') + 1, " is not valid TOML"),
        .remedy = "correct it, and try again"};
  }

  bool skip_string() {
    const char quote = next();
    const std::string closing(text_.compare(at_, 3, std::string(3, quote)) == 0 ? 3 : 1, quote);
    for (at_ += closing.size(); at_ < text_.size(); at_ += quote == '"' && next() == '\\' ? 2 : 1) {
      if (closing.size() == 1 && next() == '\n') return false;
      if (text_.compare(at_, closing.size(), closing) != 0) continue;
      at_ += closing.size();
      if (closing.size() == 3) skip(closing);
      return true;
    }
    return false;
  }

  bool read_keys(Strings& keys) {
    for (;; ++at_) {
      skip(" \t");
      const size_t begin = at_;
      const bool is_quoted = next() == '"' || next() == '\'';
      if (is_quoted && !skip_string()) return false;
      if (!is_quoted) skip(kTomlKeyLetters);
      if (at_ == begin) return false;
      keys.push_back(is_quoted ? text_.substr(begin + 1, at_ - begin - 2) : text_.substr(begin, at_ - begin));
      skip(" \t");
      if (next() != '.') return true;
    }
  }

  bool read_value(TomlStatement& statement) {
    constexpr size_t kDeepest = 64;
    ++at_;
    skip(" \t");
    statement.value = statement.value_end = at_;
    std::string open;  // the brackets around this place
    Strings keys;
    while (at_ < text_.size() && (!open.empty() || (next() != '\n' && next() != '#'))) {
      const char letter = next();
      if (static_cast<unsigned char>(letter) > '~' || open.size() > kDeepest) return false;
      if (letter == '#') {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else if (letter == '"' || letter == '\'' || kTomlKeyLetters.find(letter) != std::string_view::npos) {
        if (!read_word(statement, keys, open.ends_with('['))) return false;
      } else {
        ++at_;
        if (letter == '[' || letter == '{') open += letter;
        if (letter == '{') keys.emplace_back();
        if (letter == ']' || letter == '}') {
          if (open.empty()) return false;
          if (open.back() == '{') keys.pop_back();
          open.pop_back();
        }
      }
      if (letter != ' ' && letter != '\t' && letter != '\r') statement.value_end = at_;
    }
    return open.empty() && statement.value_end > statement.value;
  }

  // A string or a bare word, which is a key of an inline table if `=` follows.
  bool read_word(TomlStatement& statement, Strings& keys, bool in_list) {
    constexpr size_t kLongestKey = 256;  // each string holds a copy
    const size_t begin = at_;
    const bool is_quoted = next() == '"' || next() == '\'';
    if (is_quoted && !skip_string()) return false;
    if (!is_quoted) skip(kTomlKeyLetters);
    std::string word = text_.substr(begin, at_ - begin);
    if (is_quoted) word = toml_string_text(word);
    const size_t after = text_.find_first_not_of(" \t", at_);
    if (after != std::string::npos && text_[after] == '=' && !keys.empty())
      keys.back() = word.substr(0, kLongestKey);
    else if (is_quoted)
      statement.strings.push_back({keys, std::move(word), in_list});
    return true;
  }

  const std::string& text_;
  size_t at_;
};

}  // namespace

Result<std::vector<TomlStatement>> scan_toml(const std::string& text) { return TomlScanner{text}.scan(); }

}  // namespace gatesh
