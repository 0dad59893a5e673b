// Reads big-endian numbers and counted strings. Reading past the end yields nothing and marks the reader.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gatesh {

class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_{bytes} {}

  std::string_view take(size_t count) {
    has_overrun_ |= count > rest_.size();
    const std::string_view taken = has_overrun_ ? "" : rest_.substr(0, count);
    rest_ = has_overrun_ ? "" : rest_.substr(count);
    return taken;
  }

  // Steps over `end` too.
  std::string_view take_until(char end) {
    const std::string_view text = take(rest_.find(end));
    take(1);
    return text;
  }

  uint64_t number(size_t width) {
    uint64_t value = 0;
    for (const unsigned char byte : take(width)) value = value << 8 | byte;
    return value;
  }

  // git's number of variable length.
  uint64_t varint() {
    uint64_t byte = number(1);
    uint64_t value = byte & 0x7f;
    while (byte & 0x80) {
      byte = number(1);
      value = (value + 1) << 7 | (byte & 0x7f);
    }
    return value;
  }

  std::string hexadecimal(size_t count) {
    constexpr std::string_view kDigits = "0123456789abcdef";
    std::string digits;
    for (const unsigned char byte : take(count)) digits += {kDigits[byte >> 4], kDigits[byte & 15]};
    return digits;
  }

  // Bytes that follow their count, which is `width` bytes wide.
  std::string_view counted(size_t width) { return take(number(width)); }

  [[nodiscard]] size_t left() const { return rest_.size(); }
  [[nodiscard]] bool has_overrun() const { return has_overrun_; }

 private:
  std::string_view rest_;
  bool has_overrun_ = false;
};

[[nodiscard]] inline std::string two_bytes(size_t value) {
  return {static_cast<char>(value >> 8), static_cast<char>(value)};
}

}  // namespace gatesh
