// Runs helper programs outside the sandbox.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "base/environment.h"
#include "base/files.h"
#include "base/result.h"
#include "base/walls.h"

namespace gatesh {

struct HelperCall {
  std::string program;  // an absolute path
  Strings arguments;
  Environment environment;  // all of it: nothing is inherited
  std::string folder = "/";
  std::string input;
  std::chrono::milliseconds time_limit{2000};  // past it the program is killed, and the error is ETIMEDOUT
  size_t output_limit = 64 * kMebibyte;        // likewise, with EFBIG
};

struct HelperOutput {
  int status = 0;  // 128 + N after signal N
  std::string text;
};

// Standard error is dropped.
Result<HelperOutput> run_helper(const HelperCall& call);

// The first such program on `search_path`, or in the system's folders, that no sandboxed command can have
// written.
[[nodiscard]] std::optional<std::string> find_trusted_program(std::string_view name,
                                                              std::string_view search_path,
                                                              const Walls& walls);

}  // namespace gatesh
