// The work trees that one review has looked at, so that each is read once.
#pragma once

#include <map>
#include <string_view>

#include "classifier/evidence/repository.h"

namespace gatesh::evidence {

class Repositories {
 public:
  explicit Repositories(const Looking& looking) : looking_{&looking} {}

  // Null outside any repository.
  [[nodiscard]] Repository* containing(std::string_view path) {
    const auto [around, is_new] = by_path_.try_emplace(std::string{path});
    auto found = is_new ? Repository::containing(path, *looking_) : std::nullopt;
    if (!found) return around->second;
    const std::string top = found->top();
    return around->second = &by_top_.try_emplace(top, *std::move(found)).first->second;
  }

  [[nodiscard]] const Looking& looking() const { return *looking_; }

 private:
  const Looking* looking_;
  std::map<std::string, Repository> by_top_;
  std::map<std::string, Repository*> by_path_;
};

}  // namespace gatesh::evidence
