// One rule of a tool table, laid over the words of a call.
#pragma once

#include <optional>
#include <string>

#include "classifier/effects/call.h"

namespace gatesh::effects {

// The key in State::choices.
inline constexpr std::string_view kKubeContext = "kube-context";

// Where a call acts.
struct Whereabouts {
  Place place = Place::local;
  Value word;        // what said so; empty if nothing did
  std::string host;  // the same without passwords, fit to show
};

class TableMatch {
 public:
  // `rule` is null for a call that no rule matches. The first `verb_size` positional words are its verb.
  // What the `earlier` rules know of the call's flags holds for this one too.
  TableMatch(Call& call, const tools::Table& table, const tools::VerbRule* rule, size_t verb_size,
             std::span<const TableMatch> earlier = {});

  // The words in that role, from the table's own keys and the rule's.
  [[nodiscard]] Values pick(tools::Role role) const;
  [[nodiscard]] bool has_role(tools::Role role) const;
  [[nodiscard]] bool holds(const tools::Condition& condition) const;
  [[nodiscard]] bool conditions_hold() const;
  [[nodiscard]] bool is_dry_run() const;
  [[nodiscard]] const Whereabouts& whereabouts() const;

  [[nodiscard]] Words verb() const {
    return Words{arguments_.positional}.first(std::min(verb_size_, arguments_.positional.size()));
  }
  [[nodiscard]] Words operands() const { return words_from(arguments_.positional, verb_size_); }
  [[nodiscard]] const Arguments& arguments() const { return arguments_; }
  // The rule's setting, or else the table's.
  template <typename Field>
  [[nodiscard]] const Field& setting(Field tools::VerbRule::* field) const {
    return rule_->*field != Field{} ? rule_->*field : table_->common.*field;
  }
  [[nodiscard]] const tools::VerbRule& rule() const { return *rule_; }

 private:
  [[nodiscard]] Values select(const tools::Selector& selector) const;
  [[nodiscard]] Values select_unfiltered(const tools::Selector& selector) const;

  Call* call_;
  const tools::Table* table_;
  const tools::VerbRule* rule_;
  size_t verb_size_;
  Arguments arguments_;
  mutable std::optional<Whereabouts> whereabouts_;
};

// How many positional words the rule's verb takes, if it matches.
[[nodiscard]] std::optional<size_t> match_verb(const tools::VerbRule& rule, Words positional,
                                               bool ignore_case);

}  // namespace gatesh::effects
