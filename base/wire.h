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

template <typename T>
[[nodiscard]] std::string to_wire(const T& value) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(value);
  return std::move(bytes).str();
}

template <typename T>
Result<T> from_wire(std::string_view bytes) {
  std::istringstream stream{std::string{bytes}};
  T value;
  try {
    cereal::BinaryInputArchive{stream}(value);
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
