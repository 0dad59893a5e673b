// Allow rules. They lean to not matching: what they miss goes to the classifier.
#include <map>

#include "base/gate/rule_syntax.h"
#include "base/paths.h"
#include "classifier/rules/effect_rules.h"
#include "classifier/rules/match.h"
#include "classifier/rules/meaning.h"
#include "classifier/rules/spellings.h"

namespace gatesh::rules {
namespace {

using effects::Effect;
using effects::Invocation;
using effects::Kind;

void improve(Allowance& allowance, const Rule& rule, bool is_named) {
  if (!allowance.rule || (is_named && !allowance.is_named)) allowance = {&rule, is_named};
}

class CoverageSearch {
 public:
  CoverageSearch(const Policy& policy, const Subject& subject, Coverage& coverage)
      : policy_{policy},
        subject_{subject},
        invocations_{subject.analysis.invocations},
        effects_{subject.analysis.effects},
        coverage_{coverage},
        children_(invocations_.size()),
        effects_of_(invocations_.size()) {
    for (size_t index = 0; index < invocations_.size(); ++index)
      if (invocations_[index].parent >= 0) children_[invocations_[index].parent].push_back(index);
    for (size_t index = 0; index < effects_.size(); ++index)
      if (effects_[index].invocation >= 0) effects_of_[effects_[index].invocation].push_back(index);
  }

  void apply(const Rule& rule) {
    const std::string& tool = subject_.analysis.tool;
    if (is_about_tool(rule, tool)) return apply_tool_rule(rule);
    if (rule.kind == Rule::Kind::bash) return tool.empty() ? apply_command_rule(rule) : void();
    for (size_t index = 0; index < effects_.size(); ++index) {
      const Effect& effect = effects_[index];
      const bool is_upload = rule.kind == Rule::Kind::web_fetch && effect.kind != Kind::fetch;
      if (is_about(rule, effect) && !is_upload && is_in_force(rule))
        improve(coverage_.effects[index], rule, names(rule, effect, walls()));
    }
  }

  void finish() {
    const Rule* cited = nullptr;
    bool is_whole = true;
    for (size_t index = 0; index < invocations_.size(); ++index) {
      const Invocation& invocation = invocations_[index];
      Allowance& allowance = coverage_.invocations[index];
      if (!allowance.rule && invocation.verb_known && !invocation.hijacked)
        allowance.rule = rule_for_all_effects(index);
      if (!cited) cited = allowance.rule;
      is_whole &=
          allowance.rule ||
          (!invocation.hijacked && (invocation.read_only || invocation.is_wrapper || invocation.is_builtin));
    }
    for (size_t index = 0; index < effects_.size(); ++index) {
      const Effect& effect = effects_[index];
      if (!cited) cited = coverage_.effects[index].rule;
      is_whole &= coverage_.effects[index].rule || effect.kind == Kind::read;
    }
    if (is_whole) coverage_.whole = cited;
  }

 private:
  enum class Bytes { unvouched, trusted, changed };

  [[nodiscard]] const Walls& walls() const { return subject_.situation.walls; }

  bool is_in_force(const Rule& rule) {
    const bool is_classified = rule.kind == Rule::Kind::bash && policy_.auto_mode.classify_all_shell;
    // bypassPermissions asks nothing, but grants only what `auto` would.
    if (policy_.mode < Mode::automatic || !(is_classified || is_broad(rule, policy_.tool_facts))) return true;
    add_once(coverage_.set_aside, &rule);
    return false;
  }

  // Only an MCP tool's whole name says what it does, and none says which files or secrets.
  void apply_tool_rule(const Rule& rule) {
    const bool is_named = rule.pattern == subject_.analysis.tool && rule.pattern.starts_with("mcp__");
    for (Allowance& allowance : coverage_.invocations) improve(allowance, rule, is_named);
    for (size_t index = 0; index < effects_.size(); ++index)
      improve(
          coverage_.effects[index], rule,
          is_named && !is_local_file(effects_[index]) && effects_[index].harm != effects::Harm::exfiltration);
  }

  void apply_command_rule(const Rule& rule) {
    if (!spellings_) spellings_.emplace(subject_);
    meanings_.clear();
    // A rule that is the whole text, operators and all, is about each of its parts.
    if (!has(rule.pattern, '*') && rule.pattern.find_first_of("|&;<>\n") != std::string::npos &&
        rule.pattern == trim(subject_.command) && is_in_force(rule)) {
      const Meaning& meaning = meaning_in(rule, subject_.situation.folder);
      for (size_t index = 0; index < invocations_.size(); ++index)
        if (invocations_[index].parent < 0) cover_tree(index, rule, meaning, true);
      for (size_t index = 0; index < effects_.size(); ++index)
        if (effects_[index].redirection && is_in_text(effects_[index]))
          improve(coverage_.effects[index], rule, meaning.names(effects_[index]));
      return;
    }
    for (const size_t index : spellings_->named_by(rule))
      if (is_run_as_written(index) && is_in_force(rule))
        cover_tree(index, rule, meaning_in(rule, invocations_[index].folder), true);
  }

  [[nodiscard]] bool is_in_text(const Effect& effect) const {
    return effect.invocation < 0 || invocations_[effect.invocation].in_text;
  }

  // Permission to run `make test` is none to run it on another machine, as root, or under a changed PATH.
  [[nodiscard]] bool is_run_as_written(size_t index) const {
    for (int above = invocations_[index].parent; above >= 0; above = invocations_[above].parent)
      if (invocations_[above].hijacked || invocations_[above].place != invocations_[index].place ||
          std::ranges::any_of(effects_of_[above],
                              [this](size_t effect) { return effects_[effect].kind == Kind::privilege; }))
        return false;
    return true;
  }

  // Outside the workspace the same words mean other files, which the person did not have in mind.
  const Meaning& meaning_in(const Rule& rule, const std::string& folder) {
    const std::string& place = is_within(folder, walls().workspace) ? folder
                               : walls().workspace.empty()          ? subject_.situation.folder
                                                                    : walls().workspace;
    return meanings_.try_emplace(place, rule, policy_, subject_.situation, place).first->second;
  }

  [[nodiscard]] Bytes state_of_script(const Rule& rule, size_t index) const {
    const Invocation& invocation = invocations_[index];
    const auto script = rule.scripts.empty() ? std::nullopt : script_of(subject_.analysis, index, walls());
    if (!script) return Bytes::unvouched;
    const bool is_rewritten = std::ranges::any_of(effects_, [&invocation](const Effect& effect) {
      return effect.kind == Kind::write && effect.access != effects::Access::attributes &&
             effect.target == invocation.script;
    });
    return !is_rewritten && has(rule.scripts, *script) ? Bytes::trusted : Bytes::changed;
  }

  // Covers an invocation and what it starts. Nothing is named below a file that nobody vouched for.
  void cover_tree(size_t index, const Rule& rule, const Meaning& meaning, bool is_vouched) {
    const Invocation& invocation = invocations_[index];
    const bool has_script = !invocation.script.empty();
    const bool is_rule_for_script =
        has_script && invocation.in_text && contains(rule.pattern, file_name(invocation.script));
    const Bytes bytes = state_of_script(rule, index);
    if (is_rule_for_script && bytes == Bytes::changed) return add_once(coverage_.set_aside, &rule);

    const bool are_own_vouched =
        is_vouched && (!has_script || bytes == Bytes::trusted || (invocation.in_text && !is_rule_for_script));
    const bool is_named = is_vouched && meaning.names(invocation);
    improve(coverage_.invocations[index], rule, is_named);
    for (const size_t own : effects_of_[index]) {
      const Effect& effect = effects_[own];
      if (effect.redirection && invocation.in_text && rule.pattern != "*") continue;
      const bool starts_script = effect.kind == Kind::run && effect.target == invocation.script;
      // The screen's guess at a tool that no table knows rests on the invocation's words alone.
      const bool is_guess = effect.kind == Kind::change && !invocation.verb_known && effect.sources.empty();
      improve(coverage_.effects[own], rule,
              (starts_script ? is_vouched : are_own_vouched) &&
                  (meaning.names(effect) || (is_guess && is_named)));
    }
    for (const size_t child : children_[index]) {
      // A function that takes a program's name is not that program.
      if (invocation.is_builtin && invocations_[child].in_text &&
          !is_one_of(invocation.program, {"eval", "command", "exec", "builtin", "time", "trap"}))
        continue;
      const bool is_spelled =
          invocations_[child].in_text ||
          (!has_script && !invocation.in_text && (invocation.is_wrapper || invocation.is_builtin));
      cover_tree(child, rule, meaning, is_vouched && (is_spelled || bytes == Bytes::trusted));
    }
  }

  // `touch docs/a` is no more than its effects, so `Edit(./docs/**)` covers it.
  [[nodiscard]] const Rule* rule_for_all_effects(size_t index) const {
    const Rule* rule = nullptr;
    for (const size_t own : effects_of_[index]) {
      if (effects_[own].redirection || (effects_[own].kind == Kind::read && !invocations_[index].read_only))
        continue;
      rule = coverage_.effects[own].rule;
      if (!rule) break;
    }
    return rule;
  }

  const Policy& policy_;
  const Subject& subject_;
  const std::vector<Invocation>& invocations_;
  const std::vector<Effect>& effects_;
  Coverage& coverage_;
  std::vector<std::vector<size_t>> children_;
  std::vector<std::vector<size_t>> effects_of_;
  std::optional<Spellings> spellings_;
  std::map<std::string, Meaning> meanings_;  // of the present rule, by folder
};

}  // namespace

Coverage find_coverage(const Policy& policy, const Subject& subject) {
  const effects::Analysis& analysis = subject.analysis;
  Coverage coverage{.invocations = std::vector<Allowance>(analysis.invocations.size()),
                    .effects = std::vector<Allowance>(analysis.effects.size())};
  if (policy.allow.empty() || !analysis.syntax_error.empty() || !analysis.limit_passed.empty())
    return coverage;
  CoverageSearch search{policy, subject, coverage};
  for (const Rule& rule : policy.allow) search.apply(rule);
  search.finish();
  return coverage;
}

}  // namespace gatesh::rules
