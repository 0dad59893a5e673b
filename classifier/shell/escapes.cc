#include "classifier/shell/escapes.h"

#include <charconv>
#include <cstdint>
#include <optional>

namespace gatesh::shell {
namespace {

std::optional<uint32_t> take_number(std::string_view& text, size_t most_digits, int base) {
  const std::string_view digits = text.substr(0, most_digits);
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc{}) return std::nullopt;
  text.remove_prefix(static_cast<size_t>(end - digits.data()));
  return value;
}

void append_utf8(std::string& out, uint32_t code) {
  const int following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr uint32_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
  out += static_cast<char>(leads[following] | code >> (6 * following));
  for (int i = following - 1; i >= 0; --i) out += static_cast<char>(0x80 | (code >> (6 * i) & 0x3f));
}

// \x{41}: any number of digits, of which the last two count.
char take_braced_byte(std::string_view& text) {
  uint32_t value = 0;
  while (const auto digit = take_number(text, 1, 16)) value = (value << 4 | *digit) & 0xff;
  if (text.starts_with('}')) text.remove_prefix(1);
  return static_cast<char>(value);
}

// Takes what follows a backslash, or returns false and takes nothing.
bool decode_one(std::string_view& text, std::string& out) {
  constexpr std::string_view letters = "abeEfnrtv\\'\"?";
  constexpr std::string_view meanings = "\a\b\x1b\x1b\f\n\r\t\v\\'\"?";
  if (const auto octal = take_number(text, 3, 8)) {
    out += static_cast<char>(*octal);
    return true;
  }
  const char letter = text.front();
  std::string_view rest = text.substr(1);
  if (const size_t index = letters.find(letter); index != std::string_view::npos) {
    out += meanings[index];
  } else if (letter == 'c' && !rest.empty()) {
    out += static_cast<char>(rest[0] == '?' ? 0x7f : rest[0] & 0x1f);
    rest.remove_prefix(rest.starts_with("\\\\") ? 2 : 1);
  } else if (text.starts_with("x{")) {
    rest.remove_prefix(1);
    out += take_braced_byte(rest);
  } else {
    const auto value = take_number(rest, letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0, 16);
    if (!value) return false;
    if (letter == 'x')
      out += static_cast<char>(*value);
    else if (*value <= INT32_MAX)  // bash drops larger ones
      append_utf8(out, *value);
  }
  text = rest;
  return true;
}

}  // namespace

std::string decode_escapes(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const char c = text.front();
    text.remove_prefix(1);
    if (c != '\\' || text.empty() || !decode_one(text, out)) out += c;
  }
  return out;
}

}  // namespace gatesh::shell
