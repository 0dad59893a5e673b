// What every fuzz target provides. One is defined in each NAME_fuzz.cc, and driven by libFuzzer or by the
// seeded pass.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <tuple>

#include "base/text.h"

namespace gatesh::fuzz {

struct Target {
  // Good inputs to start from.
  Strings (*seeds)();
  // Returns for any bytes at all, unless it has found a fault.
  void (*run)(std::string_view input);
  // How many inputs the seeded pass tries, besides the seeds.
  int quick_runs;
};

// Takes the input's next part, up to a NUL. Commands and paths cannot hold one.
inline std::string_view take_part(std::string_view& input) {
  const std::string_view part = input.substr(0, input.find('\0'));
  input.remove_prefix(std::min(part.size() + 1, input.size()));
  return part;
}

// Takes the input's first byte, which picks one of `choices`. Seeds spell it as a letter from `A` on.
template <typename Choice, size_t count>
const Choice& take_choice(std::string_view& input, const Choice (&choices)[count]) {
  if (input.empty()) return choices[0];
  const auto letter = static_cast<unsigned char>(input.front() - 'A');
  input.remove_prefix(1);
  return choices[letter % count];
}

// Whether a terminal would show the message as it is, and act on none of it.
inline bool is_inert(std::string_view message) {
  return std::ranges::none_of(message, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; });
}

}  // namespace gatesh::fuzz

// What must hold for every input.
#define REQUIRE(...) \
  ((__VA_ARGS__)     \
       ? void()      \
       : (std::fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #__VA_ARGS__), std::abort()))
