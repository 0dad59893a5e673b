#include "runner/frontends/clients/surrogates.h"

#include <charconv>

namespace gatesh::clients {
namespace {

constexpr size_t kEscapeSize = 6;
constexpr unsigned kHighHalves = 0xD800;
constexpr unsigned kLowHalves = 0xDC00;

bool starts_with_half(std::string_view text, unsigned halves) {
  if (text.size() < kEscapeSize || !text.starts_with("\\u")) return false;
  unsigned unit = 0;
  std::from_chars(text.data() + 2, text.data() + kEscapeSize, unit, 16);
  return (unit & 0xFC00U) == halves;
}

}  // namespace

std::string without_lone_surrogates(std::string_view json) {
  std::string mended{json};
  for (size_t at = json.find('\\'); at != std::string_view::npos; at = json.find('\\', at + 2)) {
    const std::string_view rest = json.substr(at);
    const bool is_high = starts_with_half(rest, kHighHalves);
    if (is_high && starts_with_half(rest.substr(kEscapeSize), kLowHalves))
      at += kEscapeSize;
    else if (is_high || starts_with_half(rest, kLowHalves))
      mended.replace(at, kEscapeSize, "\\uFFFD");
  }
  return mended;
}

}  // namespace gatesh::clients
