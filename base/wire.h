// Values as bytes, for messages between gatesh's own processes and for data compiled in. The format
// belongs to one build, so nothing that a later release must open is stored this way.
#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <string>
#include <string_view>

#include "base/result.h"

namespace gatesh {

// Several values give the same bytes as a struct of them would.
[[nodiscard]] std::string to_wire(const auto&... values) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(values...);
  return std::move(bytes).str();
}

// Reads what to_wire wrote. cereal's own reader makes room for as many items as a damaged length claims.
class WireReader : public cereal::InputArchive<WireReader, cereal::AllowEmptyClassElision> {
 public:
  explicit WireReader(std::string_view bytes) : InputArchive{this}, rest_{bytes}, items_left_{bytes.size()} {}

  void take(void* into, size_t size) {
    if (size > rest_.size()) throw cereal::Exception{"it is cut short"};
    rest_.remove_prefix(rest_.copy(static_cast<char*>(into), size));
  }

  // Each item of each list has at least one byte to itself.
  void claim(uint64_t items) {
    if (items > items_left_) throw cereal::Exception{"a length in it is too great"};
    items_left_ -= items;
  }

 private:
  std::string_view rest_;
  size_t items_left_;
};

template <typename T>
  requires std::is_arithmetic_v<T>
void load(WireReader& reader, T& number) {
  std::conditional_t<std::is_same_v<T, bool>, uint8_t, T> bytes;
  reader.take(&bytes, sizeof bytes);
  number = bytes;
}

template <typename T>
void load(WireReader& reader, cereal::BinaryData<T>& block) {
  reader.take(block.data, block.size);
}

template <typename T>
void load(WireReader& reader, cereal::SizeTag<T>& length) {
  reader(length.size);
  reader.claim(length.size);
}

template <typename T>
void load(WireReader& reader, cereal::NameValuePair<T>& named) {
  reader(named.value);
}

template <typename T>
Result<T> from_wire(std::string_view bytes) {
  T value;
  try {
    WireReader{bytes}(value);
  } catch (const std::exception& problem) {
    return Error{.cause = std::string{"malformed message: "} + problem.what()};
  }
  return value;
}

// The C++ for a std::string_view of these bytes.
[[nodiscard]] inline std::string cpp_string_view(std::string_view bytes) {
  std::ostringstream code;
  code << "{\"" << std::oct;
  for (const char byte : bytes) code << '\\' << static_cast<unsigned>(static_cast<unsigned char>(byte));
  code << "\", " << std::dec << bytes.size() << '}';
  return std::move(code).str();
}

}  // namespace gatesh

// cereal looks up a reader's writer, to see whether a type asks for special treatment.
template <>
struct cereal::traits::detail::get_output_from_input<gatesh::WireReader> {
  using type = BinaryOutputArchive;
};
