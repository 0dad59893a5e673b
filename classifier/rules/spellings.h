// Which of a command's invocations a `Bash(…)` rule is about.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "classifier/rules/match.h"

namespace gatesh::rules {

// `x *` takes `x` alone too.
[[nodiscard]] bool matches_command(std::string_view pattern, std::string_view command);

// Spells each invocation once, and indexes it by program, so that a rule costs only what it might match.
class Spellings {
 public:
  explicit Spellings(const Subject& subject);

  // For deny and ask rules: whatever means the command, with any path, assignments or order of options.
  [[nodiscard]] std::vector<size_t> meant_by(const Rule& rule) const;
  // For allow rules: only what surely runs the program that the rule names.
  [[nodiscard]] std::vector<size_t> named_by(const Rule& rule) const;

 private:
  struct Spelled {
    Strings sure;
    Strings possible;
  };

  [[nodiscard]] const std::vector<size_t>& candidates(std::string_view pattern) const;
  [[nodiscard]] bool runs_script_of(std::string_view pattern, const effects::Invocation& invocation) const;

  const Subject& subject_;
  std::vector<Spelled> spelled_;
  std::vector<size_t> all_;
  std::unordered_map<std::string_view, std::vector<size_t>> by_program_;
};

}  // namespace gatesh::rules
