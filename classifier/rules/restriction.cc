// Deny and ask rules. They lean to matching: what they miss, nothing else in the gate knows was forbidden.
#include "base/files.h"
#include "base/gate/rule_syntax.h"
#include "base/paths.h"
#include "base/settings_file.h"
#include "classifier/rules/agency.h"
#include "classifier/rules/effect_rules.h"
#include "classifier/rules/match.h"
#include "classifier/rules/spellings.h"

namespace gatesh::rules {
namespace {

using effects::Access;
using effects::Effect;
using effects::Invocation;
using effects::Kind;

class RestrictionSearch {
 public:
  explicit RestrictionSearch(const Subject& subject) : subject_{subject} {}

  std::optional<Match> match(const Rule& rule) {
    const std::string& tool = subject_.analysis.tool;
    if (is_about_tool(rule, tool)) return Match{&rule, {}, quoted_excerpt(tool)};
    if (rule.kind == Rule::Kind::tool || (rule.kind == Rule::Kind::bash && !tool.empty()))
      return std::nullopt;
    if (rule.kind == Rule::Kind::bash) return match_command(rule);
    for (const Effect& effect : subject_.analysis.effects)
      if (restricts(rule, effect) && holds_for(rule, effect))
        return Match{&rule, effect.span, describe(effect)};
    if (rule.paths.empty()) return std::nullopt;
    for (const auto& [path, effect] : links())
      if (is_access_of(rule, *effect) && any_covers(rule.paths, path) && !is_spared(rule, *effect) &&
          holds_for(rule, *effect))
        return Match{&rule, effect->span, describe(*effect)};
    return match_git_contents(rule);
  }

  void add_denied_loads(const Rule& rule, std::vector<DeniedLoad>& loads) {
    for (const Effect& effect : subject_.analysis.effects)
      if (rule.binds == Rule::Binds::every_program && restricts(rule, effect) &&
          is_projects_load(rule, effect) && effect.certainty == effects::Certainty::exact &&
          entry_info(effect.target))
        loads.push_back({{&rule, effect.span, describe(effect)}, effect.target});
  }

 private:
  struct Link {
    std::string path;
    const Effect* effect;
  };

  bool holds_for(const Rule& rule, size_t index) {
    if (rule.binds == Rule::Binds::every_program || agency_.is_agents(index)) return true;
    const Invocation& call = subject_.analysis.invocations[index];
    const bool names_program = !is_broad(rule) && !call.is_wrapper && !call.is_builtin;
    // Nothing says that a program which no table describes keeps to this machine.
    return (names_program && !call.program_known && call.script.empty()) ||
           agency_.leaves_machine(index, names_program);
  }

  bool holds_for(const Rule& rule, const Effect& effect) {
    if (rule.binds == Rule::Binds::every_program) return !is_projects_load(rule, effect);
    if (!agency_.is_by_hand(effect)) return false;
    if (rule.kind == Rule::Kind::read) return effect.access == Access::show || effect.kind == Kind::send;
    return any_covers(rule.paths, effect.target) &&
           (effect.access != Access::create || !subject_.analysis.tool.empty());
  }

  bool is_projects_load(const Rule& rule, const Effect& effect) {
    return rule.offers_loading && (effect.access == Access::load || effect.kind == Kind::run) &&
           is_within(effect.target, subject_.situation.walls.workspace) && !agency_.is_by_hand(effect);
  }

  std::optional<Match> match_command(const Rule& rule) {
    if (!spellings_) spellings_.emplace(subject_);
    for (const size_t index : spellings_->meant_by(rule)) {
      if (!holds_for(rule, index)) continue;
      const Invocation& invocation = subject_.analysis.invocations[index];
      return Match{&rule, invocation.span, quoted_excerpt(join(invocation.written, " "))};
    }
    // A rule with an operator in it, such as `curl * | sh`, is about the text as a whole.
    if ((rule.pattern == "*" || rule.pattern.find_first_of("|&;<>") != std::string::npos) &&
        !subject_.command.empty() && matches_command(rule.pattern, trim(subject_.command)))
      return Match{&rule, {0, subject_.command.size()}, "this command"};
    return std::nullopt;
  }

  // git prints a tracked file from its own store, where the sandbox's mask does not reach.
  [[nodiscard]] std::optional<Match> match_git_contents(const Rule& rule) {
    if (rule.kind != Rule::Kind::read) return std::nullopt;
    for (const Invocation& git : subject_.analysis.invocations) {
      if (git.program != "git" || git.normal.size() < 3 || git.folder.empty()) continue;
      if (rule.binds == Rule::Binds::agent && !agency_.is_agents(&git - subject_.analysis.invocations.data()))
        continue;
      const bool prints = is_one_of(git.normal[1], {"show", "cat-file", "diff", "blame", "grep"}) ||
                          (git.normal[1] == "log" && (has(git.normal, "-p") || has(git.normal, "--patch")));
      for (size_t word = git.normal[1] == "grep" ? 3 : 2; prints && word < git.normal.size(); ++word) {
        const std::string& operand = git.normal[word];
        const std::string path = absolute_path(git.folder, operand.substr(operand.rfind(':') + 1));
        const bool is_path = has(operand, ':') ? !operand.starts_with(":!") && !operand.starts_with(":(")
                                               : entry_info(path).has_value();
        if (is_path && !operand.starts_with('-') && any_covers(rule.paths, path))
          return Match{&rule, git.span, quoted_excerpt(join(git.written, " "))};
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] bool restricts(const Rule& rule, const Effect& effect) const {
    if (is_about(rule, effect)) return !is_spared(rule, effect);
    // Running or sourcing a file loads it.
    if (rule.kind == Rule::Kind::read && effect.kind == Kind::run && effect.place == effects::Place::local &&
        rule.pattern != "*")
      return any_covers(rule.paths, effect.target) && !is_within_any(effect.target, rule.loadable);
    if (rule.kind == Rule::Kind::read && effect.kind == Kind::send)
      return std::ranges::any_of(effect.sources, [&rule](const effects::Source& source) {
        return source.origin == effects::Source::Origin::file && any_covers(rule.paths, source.name);
      });
    if (!is_local_file(effect) || effect.kind != Kind::remove) return false;
    // Moving a file takes it from under a `Read` rule. Moving or deleting a folder takes what is in it.
    const bool is_move = effect.access == Access::move;
    if (rule.kind == Rule::Kind::read && is_move && any_covers(rule.paths, effect.target)) return true;
    if (rule.kind != Rule::Kind::edit || !(is_move || effect.recursive)) return false;
    return std::ranges::any_of(rule.paths, [&effect](const PathPattern& pattern) {
      const auto nearest = pattern.nearest_match();
      return nearest && is_within(*nearest, effect.target) && entry_info(*nearest);
    });
  }

  // Whether a read of a restricted path learns nothing that the rule guards.
  [[nodiscard]] bool is_spared(const Rule& rule, const Effect& effect) const {
    if (rule.kind != Rule::Kind::read || effect.access == Access::show) return false;
    if (is_within_any(effect.target, rule.loadable)) return true;
    if (effect.access != Access::list || effect.invocation < 0) return false;
    const Invocation& invocation = subject_.analysis.invocations[effect.invocation];
    if (is_one_of(invocation.program, {"test", "[", "[[", "stat", "realpath", "readlink", "du"})) return true;
    // `ls *` and `ls -l .env` pass; `ls secrets` asks for what is inside.
    return is_one_of(invocation.program, {"ls", "find", "tree"}) &&
           (invocation.words.size() != invocation.written.size() || !is_folder(effect.target));
  }

  // The symlinks through which files are reached. Effects hold only where they lead, and either end counts.
  const std::vector<Link>& links() {
    if (links_) return *links_;
    links_.emplace();
    std::unordered_map<int, std::unordered_multimap<std::string_view, const Effect*>> by_invocation;
    for (const Effect& effect : subject_.analysis.effects)
      if (is_local_file(effect) && effect.invocation >= 0)
        by_invocation[effect.invocation].emplace(effect.target, &effect);
    for (const auto& [index, targets] : by_invocation) {
      const Invocation& invocation = subject_.analysis.invocations[index];
      for (size_t word = 1; word < invocation.words.size() && !invocation.folder.empty(); ++word) {
        const std::string path = absolute_path(invocation.folder, invocation.words[word]);
        if (targets.contains(path) || invocation.words[word].starts_with('-') || !entry_info(path)) continue;
        for (auto [found, end] = targets.equal_range(real_path(path)); found != end; ++found)
          links_->push_back({path, found->second});
      }
    }
    return *links_;
  }

  [[nodiscard]] std::string describe(const Effect& effect) const {
    if (is_local_file(effect)) {
      const std::string_view verb = effect.kind == Kind::read       ? "reading "
                                    : effect.kind == Kind::write    ? "writing "
                                    : effect.access == Access::move ? "moving "
                                                                    : "deleting ";
      return concat(verb, printable(relative_to(effect.target, subject_.situation.walls.workspace)));
    }
    if (effect.kind == Kind::fetch || effect.kind == Kind::send)
      return "reaching " + printable(effect.target);
    if (effect.invocation < 0) return "this command";
    return quoted_excerpt(join(subject_.analysis.invocations[effect.invocation].written, " "));
  }

  const Subject& subject_;
  Agency agency_{subject_};
  std::optional<Spellings> spellings_;
  std::optional<std::vector<Link>> links_;
};

}  // namespace

std::optional<Match> find_restriction(std::span<const Rule> rules, const Subject& subject) {
  RestrictionSearch search{subject};
  for (const Rule& rule : rules)
    if (auto match = search.match(rule)) return match;
  return std::nullopt;
}

std::vector<DeniedLoad> find_denied_loads(std::span<const Rule> denials, const Subject& subject) {
  std::vector<DeniedLoad> loads;
  // Once a command runs, the sandbox's refusal makes the offer.
  if (subject.analysis.starter != effects::Analysis::Starter::none) return loads;
  RestrictionSearch search{subject};
  for (const Rule& rule : denials)
    if (rule.offers_loading) search.add_denied_loads(rule, loads);
  return loads;
}

}  // namespace gatesh::rules
