// pnpm's hooks and Yarn's plug-ins run within the package manager's own process, and see whatever it is
// given.
#pragma once

#include <string>
#include <string_view>

namespace gatesh {

class ProjectHooks {
 public:
  explicit ProjectHooks(std::string_view program);

  [[nodiscard]] bool are_possible() const { return is_pnpm_ || is_yarn_; }
  // In a word, a variable or a settings file.
  [[nodiscard]] bool are_named_in(std::string_view text) const;
  // In the folder, or one above it.
  [[nodiscard]] bool are_found_from(std::string_view folder) const;

 private:
  bool is_pnpm_;
  bool is_yarn_;
};

}  // namespace gatesh
