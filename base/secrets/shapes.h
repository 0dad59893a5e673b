// Secrets that their format gives away: issuers' keys, web tokens, private keys, passwords in URLs.
#pragma once

#include <string_view>
#include <vector>

#include "base/secrets/secrets.h"

namespace gatesh::secrets {

// Finding passes over what is probably harmless; masking does not take the chance.
enum class Purpose { finding, masking };

inline constexpr std::string_view kUrlPassword = "password in a URL";

// Each appends in order, and leaves `line` unset.
void find_issued_keys(std::string_view text, Purpose purpose, std::vector<SecretFinding>& found);
void find_private_keys(std::string_view text, std::vector<SecretFinding>& found);
void find_url_passwords(std::string_view text, Purpose purpose, std::vector<SecretFinding>& found);

[[nodiscard]] bool starts_with_issued_key(std::string_view text);

// `$TOKEN`, `{{ token }}`, `<token>`: the value is somewhere else.
[[nodiscard]] bool is_reference(std::string_view value);
// A reference, or a stand-in such as `your-key-here`, `xxxx` or `changeme`.
[[nodiscard]] bool is_placeholder(std::string_view value);

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
[[nodiscard]] constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
[[nodiscard]] constexpr bool is_letter(char c) { return is_upper(c) || is_lower(c); }
[[nodiscard]] constexpr bool is_word_byte(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '-';
}

// The first position from `at` whose byte fails the test.
template <typename Test>
[[nodiscard]] size_t skip_while(std::string_view text, size_t at, Test test) {
  while (at < text.size() && test(text[at])) ++at;
  return at;
}

}  // namespace gatesh::secrets
