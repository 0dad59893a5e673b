// Changes one key of a TOML file, and leaves the rest as it was written.
#include "base/toml.h"
#include "runner/frontends/clients/settings/formats.h"

namespace gatesh::clients {
namespace {

std::string dotted(std::span<const std::string> keys) {
  Strings spelled;
  for (const std::string& key : keys)
    spelled.push_back(key.find_first_not_of(kTomlKeyLetters) == std::string::npos ? key : quoted_value(key));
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
  TRY_ASSIGN(const auto statements, scan_toml(text));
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
  TRY_ASSIGN(const auto statements, scan_toml(text));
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
