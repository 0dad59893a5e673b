#include "base/gate/verdict.h"

#include <array>

namespace gatesh {

std::string_view name_of(Decision decision) {
  return std::array{"allow", "ask", "deny"}[static_cast<size_t>(decision)];
}

std::string_view name_of(Stage stage) {
  return std::array{"rule", "screen", "review", "model"}[static_cast<size_t>(stage)];
}

}  // namespace gatesh
