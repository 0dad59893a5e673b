// Make's variables and functions. What $(shell …) prints is unknown; its command is only noted.
#pragma once

#include <map>

#include "classifier/inside/tasks/runners.h"

namespace gatesh::inside::tasks {

// The first of `wanted` outside any $( ) or ${ }, or npos.
[[nodiscard]] size_t find_outside_references(std::string_view text, std::string_view wanted);

// What `%` stands for in `word`, if it matches.
[[nodiscard]] std::optional<std::string> stem_of(std::string_view pattern, std::string_view word);
[[nodiscard]] std::string with_stem(std::string pattern, std::string_view stem);

class MakeVariables {
 public:
  struct Variable {
    std::string text;
    bool expanded = true;  // set with := rather than =
    bool fixed = false;    // on the command line
  };

  MakeVariables(const Surroundings& setting, std::string folder);

  // `operation` is one of = := ::= ?= += !=
  void assign(const std::string& name, std::string_view operation, std::string_view text);
  [[nodiscard]] std::string value(const std::string& name);
  [[nodiscard]] std::string expand(std::string_view text);

  // Expanded text as a shell would get it: each $(shell …) in it becomes a substitution.
  [[nodiscard]] std::string for_shell(std::string_view expanded) const;
  [[nodiscard]] static bool is_known(std::string_view expanded);

  std::map<std::string, Variable> defined;
  Strings commands;   // of each $(shell …) so far
  Strings evaluated;  // the text of each $(eval …) that the reader has not taken yet

 private:
  std::string reference(std::string_view inside);
  std::optional<std::string> call_lazy(std::string_view function,
                                       const std::vector<std::string_view>& arguments);
  std::string expand_with(const std::vector<std::pair<std::string, std::string>>& bound,
                          std::string_view text);
  std::string note_command(const std::string& command);

  const Surroundings& setting_;
  std::string folder_;
  int depth_ = 0;
  size_t work_left_ = size_t{8} << 20;  // in bytes: variables that double each other must end
};

}  // namespace gatesh::inside::tasks
