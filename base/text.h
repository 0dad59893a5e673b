// Small operations on byte strings.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace gatesh {

using Strings = std::vector<std::string>;

// Joins strings, characters and integers.
template <typename... Parts>
[[nodiscard]] std::string concat(const Parts&... parts) {
  std::string text;
  const auto append = [&text]<typename Part>(const Part& part) {
    if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>)
      text += std::to_string(part);
    else
      text += part;
  };
  (append(parts), ...);
  return text;
}

[[nodiscard]] inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

[[nodiscard]] inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

template <typename List, typename Item>
[[nodiscard]] bool has(const List& list, const Item& item) {
  return std::find(std::begin(list), std::end(list), item) != std::end(list);
}

template <typename List, typename Item>
void add_once(List& list, Item&& item) {
  if (!has(list, item)) list.emplace_back(std::forward<Item>(item));
}

[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] std::string to_lower(std::string_view text);

// Leaves out empty pieces.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
[[nodiscard]] std::string join(std::span<const std::string> parts, std::string_view separator);

// "a, b, c and 4 more".
[[nodiscard]] std::string first_few(std::span<const std::string> names, size_t most = 3);

// `*` stands for any run of bytes; nothing else is special.
[[nodiscard]] bool matches_wildcard(std::string_view pattern, std::string_view text);

// Spells out control and direction-changing characters, so that a terminal shows the text as it is.
[[nodiscard]] std::string printable(std::string_view text);

// One shell word that means exactly this text.
[[nodiscard]] std::string shell_quote(std::string_view text);

// A program's words as shell text.
[[nodiscard]] std::string command_line(const Strings& words);

// A collision-resistant digest, in hexadecimal.
[[nodiscard]] std::string digest(std::string_view bytes, size_t hex_digits = 64);

}  // namespace gatesh
