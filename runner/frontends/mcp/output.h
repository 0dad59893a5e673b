// A command's unread output, in bounded memory: its head and its tail.
#pragma once

#include <string>
#include <string_view>

#include "base/text.h"

namespace gatesh::mcp {

constexpr size_t kHeadBytes = 10'000;
constexpr size_t kTailBytes = 20'000;

class Output {
 public:
  void append(std::string_view bytes);

  // All that is unread, with secrets masked, even one that lies across a cut.
  [[nodiscard]] std::string take(const Strings& secrets);
  // Leaves an unfinished last line, which may end in half a character or half a secret.
  [[nodiscard]] std::string take_whole_lines(const Strings& secrets);

 private:
  std::string kept_;
  uint64_t dropped_ = 0;  // from between the head and the rest
};

}  // namespace gatesh::mcp
