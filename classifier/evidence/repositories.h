// The work trees that one review has looked at, so that each is read once.
#pragma once

#include <list>
#include <string_view>

#include "classifier/evidence/repository.h"

namespace gatesh::evidence {

class Repositories {
 public:
  explicit Repositories(const Looking& looking) : looking_{&looking} {}

  // Null outside any repository.
  [[nodiscard]] Repository* containing(std::string_view path) {
    auto found = Repository::containing(path, *looking_);
    if (!found) return nullptr;
    for (Repository& known : known_)
      if (known.top() == found->top()) return &known;
    return &known_.emplace_back(*std::move(found));
  }

  [[nodiscard]] const Looking& looking() const { return *looking_; }

 private:
  const Looking* looking_;
  std::list<Repository> known_;
};

}  // namespace gatesh::evidence
