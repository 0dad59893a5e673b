// Whether a request covers an effect: that action, on that target, and no wider.
#pragma once

#include <string>
#include <string_view>

#include "classifier/intent/action.h"
#include "classifier/intent/reading.h"

namespace gatesh::intent {

enum class Fit : uint8_t {
  none,
  action,  // the action, with no other target named: enough to lift "don't change anything yet"
  whole,
};

class RequestMatch {
 public:
  RequestMatch(const Utterance& statement, const CommandAction& action);

  [[nodiscard]] Fit fit() const;

 private:
  using Op = effects::GitFacts::Op;
  using Place = effects::Place;
  using Sort = Term::Sort;

  bool asks_to(auto... actions) const { return (statement_.actions & set_of(actions...)) != 0; }
  bool loses() const { return (action_.actions & kLosingActions) != 0; }
  bool says(std::string_view topic) const;
  bool says(Sort sort) const;
  bool says_word(std::string_view text) const;
  bool appears(const Term& term) const;
  bool mentioned(std::string_view name) const;
  bool says_all() const;
  bool tests_run_first() const;
  bool lies_elsewhere() const;
  bool asks_for_a_part(const Terms& terms) const;
  bool opens_named_tunnel() const;
  bool runs_named_file() const;
  bool covers_elevated() const;
  bool names_action() const;
  bool names_git_action() const;
  bool asks_to_ship() const;

  bool spells_out_flag() const;
  bool says_flag() const;
  bool names_target() const;

  // request_echo.cc
  const Term* head_of_object() const;
  bool only_looks() const;
  bool says_its_verb() const;
  bool spells_subcommand() const;
  bool echoes() const;
  bool addresses_another_act() const;
  bool sets_the_opposite() const;
  bool asks_for_a_way_in() const;
  bool names_loss() const;
  bool names_exact_target() const;
  bool names_listing() const;
  bool holds_another_identifier() const;

  // request_files.cc
  bool is_in_path(const Term& term) const;
  Terms without_modifiers() const;
  bool names_files() const;
  bool names_every_path(const Terms& terms) const;
  bool names_all_of(std::string_view topic) const;
  bool lies_among_paths(const Term& term) const;

  // request_git.cc
  bool names_git_target() const;
  bool says_hard_reset() const;
  bool names_every_branch() const;
  bool names_branch(const std::string& branch) const;
  bool names_push() const;

  // request_services.cc
  bool names_host(std::string_view address) const;
  bool names_download() const;
  bool names_process() const;
  Topics environments_said() const;
  bool names_another_environment() const;
  bool hides_production() const;
  bool grants_more() const;
  bool names_another() const;
  bool names_operands() const;
  bool loses_more_data(const Terms& object) const;
  bool has_anchor() const;

  const Utterance& statement_;
  const CommandAction& action_;
  const effects::Effect& effect_;
  Terms said_;  // its own terms, then the borrowed ones
};

}  // namespace gatesh::intent
