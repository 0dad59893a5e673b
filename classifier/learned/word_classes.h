// Groups of words that mean much the same in any tool. Features name the group, which is how what is
// learned about `destroy` in one tool carries to `decommission` in another.
#pragma once

#include <cstdint>
#include <string_view>

namespace gatesh::learned {

enum class PartOfSpeech : uint8_t {
  verb,
  weak_verb,  // gives way to a later verb: `deploy status`, `run destroy`
  checking,   // a verb that a later one does not override, even in a program's name: `test`, `lint`
  noun,
  mark,  // widens or narrows the act: `prod`, `all`, `local`, `force`
};

struct WordClass {
  PartOfSpeech part;
  std::string_view name;
  std::string_view words;
  std::string_view gravity;  // of a verb: a coarser class, so that rare verbs learn from their like
};

// A word can be both: `release`, `backup`. Null where it is not.
struct Classes {
  const WordClass* verb = nullptr;
  const WordClass* other = nullptr;

  explicit operator bool() const { return verb != nullptr || other != nullptr; }
};

// `piece` is in lower case. A plural has the class of its noun.
[[nodiscard]] Classes classes_of(std::string_view piece);

}  // namespace gatesh::learned
