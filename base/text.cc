#include "base/text.h"

#include <sodium/crypto_hash_sha256.h>
#include <sodium/utils.h>

#include <array>
#include <cctype>
#include <cstdio>

namespace gatesh {
namespace {

// The length of the invisible or reordering UTF-8 character that starts the text, or 0.
size_t disguise_length(std::string_view text) {
  const auto byte = [text](size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0; };
  if (byte(0) < 0x20 || byte(0) == 0x7f) return 1;
  if (byte(0) == 0xc2 && byte(1) >= 0x80 && byte(1) <= 0x9f) return 2;
  if (text.starts_with("\uFEFF")) return 3;
  if (byte(0) != 0xe2) return 0;
  const int code = 0x2000 | (byte(1) & 0x3f) << 6 | (byte(2) & 0x3f);
  const bool hidden = (code >= 0x200b && code <= 0x200f) || (code >= 0x2028 && code <= 0x202e) ||
                      (code >= 0x2060 && code <= 0x2069);
  return hidden && byte(1) >= 0x80 && byte(2) >= 0x80 ? 3 : 0;
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string to_lower(std::string_view text) {
  std::string lower{text};
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    if (end > start) pieces.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::string first_few(std::span<const std::string> names, size_t most) {
  return names.size() <= most ? join(names, ", ")
                              : concat(join(names.first(most), ", "), " and ", names.size() - most, " more");
}

bool matches_wildcard(std::string_view pattern, std::string_view text) {
  size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  text.remove_prefix(star);
  pattern.remove_prefix(star + 1);
  // Taking the first place for each middle piece never loses a match, so nothing backtracks.
  while ((star = pattern.find('*')) != std::string_view::npos) {
    const size_t found = text.find(pattern.substr(0, star));
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + star);
    pattern.remove_prefix(star + 1);
  }
  return text.ends_with(pattern);
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const size_t length = disguise_length(text);
    if (length == 0) shown += text.front();
    for (const char c : text.substr(0, length)) {
      std::array<char, 5> escape{};
      std::snprintf(escape.data(), escape.size(), "\\x%02x", static_cast<unsigned char>(c));
      shown += c == '\n' ? "\\n" : c == '\t' ? "\\t" : escape.data();
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return shown;
}

std::string shell_quote(std::string_view text) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) || (c && has("_-./:@%+,=", c)); };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string{text};
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string_view{"'\\''"} : std::string_view{&c, 1};
  return quoted + "'";
}

std::string command_line(const Strings& words) {
  std::string text;
  for (const std::string& word : words) text += concat(text.empty() ? "" : " ", shell_quote(word));
  return text;
}

std::string digest(std::string_view bytes, size_t hex_digits) {
  std::array<unsigned char, crypto_hash_sha256_BYTES> hash{};
  crypto_hash_sha256(hash.data(), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  std::array<char, 2 * hash.size() + 1> hex{};
  sodium_bin2hex(hex.data(), hex.size(), hash.data(), hash.size());
  return {hex.data(), std::min(hex_digits, 2 * hash.size())};
}

}  // namespace gatesh
