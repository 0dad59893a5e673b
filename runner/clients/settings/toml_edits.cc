// Reads only as much of TOML as it takes to find where its tables and keys lie.
#include "runner/clients/settings/formats.h"

namespace gatesh::clients {
namespace {

constexpr std::string_view kBareKeyLetters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";

// A table's heading, or a key with its value.
struct TomlStatement {
  Strings keys;            // from the top
  size_t table_depth = 0;  // how many of them the heading gave
  size_t begin = 0;        // of its line
  size_t value = 0;
  size_t value_end = 0;
  size_t end = 0;  // past its line ending

  [[nodiscard]] bool is_heading() const { return table_depth == keys.size(); }
  [[nodiscard]] bool is_under(std::span<const std::string> table) const {
    return keys.size() >= table.size() && std::equal(table.begin(), table.end(), keys.begin());
  }
};

class TomlScanner {
 public:
  explicit TomlScanner(const std::string& text) : text_{text}, at_{past_byte_order_mark(text)} {}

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
      if (!is_quoted) skip(kBareKeyLetters);
      if (at_ == begin) return false;
      keys.push_back(is_quoted ? text_.substr(begin + 1, at_ - begin - 2) : text_.substr(begin, at_ - begin));
      skip(" \t");
      if (next() != '.') return true;
    }
  }

  bool read_value(TomlStatement& statement) {
    ++at_;
    skip(" \t");
    statement.value = statement.value_end = at_;
    int depth = 0;
    while (at_ < text_.size() && (depth > 0 || (next() != '\n' && next() != '#'))) {
      const char letter = next();
      if (static_cast<unsigned char>(letter) > '~') return false;
      if (letter == '#')
        at_ = std::min(text_.find('\n', at_), text_.size());
      else if (letter != '"' && letter != '\'')
        ++at_;
      else if (!skip_string())
        return false;
      depth += (letter == '[' || letter == '{') - (letter == ']' || letter == '}');
      if (letter != ' ' && letter != '\t' && letter != '\r') statement.value_end = at_;
    }
    return depth == 0 && statement.value_end > statement.value;
  }

  const std::string& text_;
  size_t at_;
};

std::string dotted(std::span<const std::string> keys) {
  Strings spelled;
  for (const std::string& key : keys)
    spelled.push_back(key.find_first_not_of(kBareKeyLetters) == std::string::npos ? key : quoted_value(key));
  return join(spelled, ".");
}

std::string toml_value(const std::string& text, const TomlStatement& statement) {
  return text.substr(statement.value, statement.value_end - statement.value);
}

// At a line's start, or at the end of a text whose last line has no ending.
void insert_lines(std::string& text, size_t at, const std::string& lines) {
  const std::string_view ending = line_ending_of(text);
  const bool is_mid_line = at > past_byte_order_mark(text) && text[at - 1] != '\n';
  text.insert(at, is_mid_line ? concat(ending, lines) : concat(lines, ending));
}

void erase_lines(std::string& text, size_t begin, size_t end) {
  const std::string_view ending = line_ending_of(text);
  if (text[end - 1] != '\n' && std::string_view{text}.substr(0, begin).ends_with(ending))
    begin -= ending.size();
  text.erase(begin, end - begin);
}

}  // namespace

Status make_toml_edit(std::string& text, SettingEdit& edit) {
  if (edit.kind != SettingEdit::Kind::set) return Error{.cause = "lists in TOML cannot be added to"};
  TRY_ASSIGN(const auto statements, TomlScanner{text}.scan());
  const std::span<const std::string> keys = edit.keys;
  const auto table = keys.first(keys.size() - 1);
  const TomlStatement* neighbour = nullptr;
  for (const TomlStatement& statement : statements) {
    if (statement.keys == edit.keys && !statement.is_heading()) {
      edit.is_made = toml_value(text, statement) != edit.value;
      if (edit.is_made) edit.replaced = toml_value(text, statement);
      text.replace(statement.value, statement.value_end - statement.value, edit.value);
      return {};
    }
    const bool is_above = statement.keys.size() < keys.size() &&
                          std::ranges::equal(statement.keys, keys.first(statement.keys.size()));
    if (statement.is_under(keys) || (is_above && !statement.is_heading()))
      return Error{
          .cause = concat('`', dotted(statement.keys), "` is written in a form that gatesh does not edit"),
          .remedy = concat("set ", dotted(keys), " = ", edit.value, " by hand")};
    if (statement.is_under(table) && statement.table_depth <= table.size()) neighbour = &statement;
  }
  edit.is_made = true;
  edit.keys_found = neighbour ? table.size() : 0;
  const std::string_view ending = line_ending_of(text);
  if (neighbour || table.empty())
    insert_lines(text, neighbour ? neighbour->end : past_byte_order_mark(text),
                 concat(dotted(keys.subspan(neighbour ? neighbour->table_depth : 0)), " = ", edit.value));
  else
    insert_lines(text, text.size(),
                 concat(text.size() == past_byte_order_mark(text) ? "" : ending, '[', dotted(table), ']',
                        ending, dotted(keys.last(1)), " = ", edit.value));
  return {};
}

Status take_back_toml_edit(std::string& text, const SettingEdit& edit) {
  TRY_ASSIGN(const auto statements, TomlScanner{text}.scan());
  const auto ours = std::ranges::find(statements, edit.keys, &TomlStatement::keys);
  if (ours == statements.end() || toml_value(text, *ours) != edit.value) return {};
  if (edit.replaced) {
    text.replace(ours->value, ours->value_end - ours->value, *edit.replaced);
    return {};
  }
  size_t begin = ours->begin;
  const bool is_alone_in_table = ours != statements.begin() && (ours - 1)->is_heading() &&
                                 (ours - 1)->end == begin &&
                                 (ours + 1 == statements.end() || (ours + 1)->is_heading());
  if (edit.keys_found == 0 && is_alone_in_table) {
    begin = (ours - 1)->begin;
    const std::string_view ending = line_ending_of(text);
    if (std::string_view{text}.substr(0, begin).ends_with(concat('\n', ending))) begin -= ending.size();
  }
  erase_lines(text, begin, ours->end);
  return {};
}

}  // namespace gatesh::clients
