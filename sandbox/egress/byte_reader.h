// Reads big-endian numbers and counted strings. Reading past the end yields nothing and marks the reader.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace gatesh::egress {

class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_{bytes} {}

  std::string_view take(size_t count) {
    has_overrun_ |= count > rest_.size();
    const std::string_view taken = has_overrun_ ? "" : rest_.substr(0, count);
    rest_ = has_overrun_ ? "" : rest_.substr(count);
    return taken;
  }

  size_t number(size_t width) {
    size_t value = 0;
    for (const unsigned char byte : take(width)) value = value << 8 | byte;
    return value;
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

}  // namespace gatesh::egress
