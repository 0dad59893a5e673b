// A throwaway folder that is removed with its contents.
#pragma once

#include <string>
#include <string_view>

namespace gatesh {

class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::string& root() const { return root_; }
  [[nodiscard]] std::string path(std::string_view relative) const;

  // Makes the folders above it too. Text that starts with `#!` is executable.
  void write(std::string_view relative, std::string_view text) const;

  // Runs set-up commands in the folder, with HOME there and a git identity. Returns their output, and
  // fails the test if they fail.
  std::string shell(const std::string& script) const;

 private:
  std::string root_;
};

}  // namespace gatesh
