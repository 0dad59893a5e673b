// Splits a program's words into flags and positional words, as getopt would.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "classifier/effects/value.h"

namespace gatesh::effects {

// Flags are always named as a list of spellings: "-o|--output".
struct Syntax {
  std::string_view values;     // the flags that take a value
  std::string_view attached;   // short flags whose optional value can only be attached, as in `sed -i.bak`
  size_t stop_at = SIZE_MAX;   // from this positional word on (the first is 1), nothing is a flag
  bool single_dash = false;    // `-force` is `--force`
  bool abbreviations = false;  // `--har` is `--hard`
};

class Arguments {
 public:
  struct Flag {
    std::string name;
    Value value;
    bool has_value = false;
  };

  // `words` do not include the program's name.
  explicit Arguments(Words words, Syntax syntax = {});

  // `--flag=false` does not count.
  [[nodiscard]] bool has(std::string_view names) const;
  [[nodiscard]] Values values(std::string_view names) const;
  // The last one given, or null.
  [[nodiscard]] const Value* value(std::string_view names) const;
  [[nodiscard]] std::string_view text(std::string_view names) const;

  // A positional word's text, counting from 0; empty past the end.
  [[nodiscard]] std::string_view operator[](size_t index) const;

  std::vector<Flag> flags;
  Values positional;
  std::vector<size_t> positions;  // of each positional word in `words`
  size_t dashes = SIZE_MAX;       // how many positional words precede `--`, if it is there

 private:
  [[nodiscard]] bool is_among(std::string_view flag, std::string_view names) const;
  // Returns whether it took `next` as a value.
  bool add_flags(const Value& word, const Value* next, const Syntax& syntax);

  bool single_dash_;
  bool abbreviations_;
};

}  // namespace gatesh::effects
