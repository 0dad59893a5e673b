// Runs helper programs outside the sandbox.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <functional>
#include "base/environment.h"
#include "base/files.h"
#include "base/result.h"
#include "base/walls.h"

namespace gatesh {

struct HelperStart {
  std::string program;  // an absolute path
  std::string name;     // its argv[0], if that is not `program`
  Strings arguments;
  Environment environment;  // all of it: nothing is inherited
  std::string folder = "/";
  // These become its descriptors 0, 1, 2, …, and it has no others. -1 stands for /dev/null.
  std::vector<int> descriptors{-1, -1, -1};
  // Then it has no terminal, and what it starts is killed along with it.
  bool leads_session = false;
  // The child's last step, once all the above is in place. If it returns false, errno says why.
  std::function<bool()> before_exec;
};

// A running program. It starts with every signal at its default, and is killed if it outlasts this object.
class Helper {
 public:
  static Result<Helper> start(const HelperStart& start);

  Helper() = default;
  Helper(Helper&& other) noexcept { *this = std::move(other); }
  Helper& operator=(Helper&& other) noexcept;
  ~Helper();

  // False once it has been waited for.
  explicit operator bool() const { return pid_ > 0; }
  [[nodiscard]] pid_t pid() const { return pid_; }
  // Becomes readable when the program ends.
  [[nodiscard]] int end_notice() const { return end_notice_.get(); }

  void kill() const;
  // The exit status, or 128 + N after signal N.
  Result<int> wait();

 private:
  pid_t pid_ = -1;
  UniqueFd end_notice_;
  bool leads_session_ = false;
};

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

// Runs a program to its end. Standard error is dropped.
Result<HelperOutput> run_helper(const HelperCall& call);

// The first such program on `search_path`, or in the system's folders, that no sandboxed command can have
// written.
[[nodiscard]] std::optional<std::string> find_trusted_program(std::string_view name,
                                                              std::string_view search_path,
                                                              const Walls& walls);

}  // namespace gatesh
