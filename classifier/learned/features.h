// An invocation as the model sees it. The screen and the trainer share this code; after changing it or the
// word classes, train again (docs/internals/classifier.md).
#pragma once

#include <span>
#include <string>
#include <vector>

namespace gatesh::learned {

struct Feature {
  std::string name;  // "destroy&infra": the verb's class crossed with a noun's
  size_t word = 0;   // which word it came from

  bool operator==(const Feature& other) const { return name == other.name; }
};

struct Features {
  std::string tool;  // the program, or the script that an interpreter runs
  std::vector<Feature> list;
};

[[nodiscard]] Features features_of(std::span<const std::string> words);

}  // namespace gatesh::learned
