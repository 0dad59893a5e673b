// Lines of tab-separated fields, as the store's files hold them. In text, a backslash escapes a tab, a
// newline and itself.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>

namespace gatesh::undo {

inline void add_field(std::string& line, std::string_view text) {
  for (const char byte : text) {
    if (byte == '\t' || byte == '\n' || byte == '\\') line += '\\';
    line += byte == '\t' ? 't' : byte == '\n' ? 'n' : byte;
  }
}

inline void add_field(std::string& line, std::integral auto number) {
  std::array<char, 24> digits;
  line.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

[[nodiscard]] std::string line_of(const auto&... fields) {
  std::string line;
  ((add_field(line, fields), line += '\t'), ...);
  line.back() = '\n';
  return line;
}

inline bool read_field(std::string_view field, std::string& text) {
  const size_t plain = std::min(field.find('\\'), field.size());
  text = field.substr(0, plain);
  for (size_t at = plain; at < field.size(); ++at) {
    const bool is_escaped = field[at] == '\\';
    if (is_escaped && ++at == field.size()) return false;
    text += is_escaped && field[at] == 't' ? '\t' : is_escaped && field[at] == 'n' ? '\n' : field[at];
  }
  return true;
}

inline bool read_field(std::string_view field, std::integral auto& number) {
  const auto [end, problem] = std::from_chars(field.begin(), field.end(), number);
  return problem == std::errc{} && end == field.end();
}

// Takes `rest` up to the next separator. Nothing is returned if there is none, as for a torn line.
[[nodiscard]] inline std::optional<std::string_view> take_until(char separator, std::string_view& rest) {
  const size_t end = rest.find(separator);
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view taken = rest.substr(0, end);
  rest.remove_prefix(end + 1);
  return taken;
}

// Further fields, which a later release may add, are passed over.
[[nodiscard]] bool read_line(std::string_view line, auto&... fields) {
  bool has_more = true;
  const auto next = [&](auto& field) {
    if (!has_more) return false;
    const auto text = take_until('\t', line);
    has_more = text.has_value();
    return read_field(text.value_or(line), field);
  };
  return (next(fields) && ...);
}

}  // namespace gatesh::undo
