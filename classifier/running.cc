#include "classifier/running.h"

#include "base/files.h"
#include "base/git_config.h"
#include "base/git_quirks.h"
#include "base/paths.h"
#include "classifier/effects/effects.h"
#include "classifier/rules/agency.h"
#include "classifier/screen/screen.h"

namespace gatesh {
namespace {

using effects::Effect;
using effects::Kind;

bool meets_rule_for_agent(const rules::Subject& subject, const Policy& policy) {
  for (const auto* list : {&policy.deny, &policy.ask})
    for (const Rule& rule : *list)
      if (rule.binds == Rule::Binds::agent && rules::find_restriction({&rule, 1}, subject)) return true;
  return false;
}

bool is_started_by_agent(std::string_view program, const Lineage& lineage, Situation situation,
                         const Policy& policy) {
  if (lineage.command.empty()) return true;
  situation.folder = lineage.folder;
  const effects::Analysis whole = effects::analyze(lineage.command, situation, policy.tables);
  const rules::Subject subject{lineage.command, whole, situation};
  return rules::Agency{subject}.is_behind(program, lineage.starters, policy.tool_facts);
}

class RunningScene {
 public:
  RunningScene(const Walls& walls, const MadeByCommand& is_made) : walls_{walls}, is_made_{is_made} {}

  [[nodiscard]] bool matters(const Effect& effect) const {
    if (effect.place != effects::Place::local) return true;
    switch (effect.kind) {
      // Reads and writes meet the walls, and every process in reach is the agent's own.
      case Kind::read:
      case Kind::write:
      case Kind::signal:
      case Kind::reveal: return false;
      case Kind::run: return effect.harm != effects::Harm::none;
      case Kind::remove:
        return is_within_any(effect.target, walls_.write) && !is_scratch(effect.target) && !is_absent(effect);
      case Kind::git: return !is_scratch_repository(effect.git.folder) || pushes_elsewhere(effect.git);
      default: return true;
    }
  }

  // Hook managers put the person's edits aside and bring them back. If one fails to, undo says so.
  [[nodiscard]] bool is_kept_by_undo(const Effect& effect) const {
    using Op = effects::GitFacts::Op;
    const effects::GitFacts& git = effect.git;
    const bool stays_put = git.op == Op::move_ref && git.refs.size() == 2 && git.refs[1] == "HEAD";
    return effect.place == effects::Place::local && walls_.is_in_workspace(git.folder) &&
           (git.op == Op::discard || stays_put || (git.op == Op::stash_drop && !git.refs.empty()));
  }

  // A project's tests put its own program through every verb that it has. What a package installed may be a
  // real tool, unless it is run in a scratch folder.
  [[nodiscard]] bool is_under_test(const std::string& file, const std::string& folder) const {
    const bool is_in_home =
        walls_.is_private(file) && is_within(walls_.outside_path(file), walls_.private_home);
    if (is_in_home || (!is_within_any(file, walls_.write) && !walls_.is_private(file))) return false;
    const std::string installation = walls_.outside_path(parent_path(parent_path(file)));
    const bool is_installed = contains(file, "/node_modules/") || entry_info(installation + "/pyvenv.cfg") ||
                              entry_info(installation + "/conda-meta");
    return !is_installed || is_scratch(folder);
  }

 private:
  [[nodiscard]] bool is_scratch(const std::string& path) const {
    return walls_.is_private(path) || is_within(path, "/var/tmp") || is_made_(path);
  }

  // Clean-up code removes whatever it might have made.
  [[nodiscard]] static bool is_absent(const Effect& effect) {
    return effect.certainty == effects::Certainty::exact && !entry_info(effect.target) && errno == ENOENT;
  }

  [[nodiscard]] std::string repository_around(std::string_view folder) const {
    for (; folder.size() > 1; folder = parent_path(folder))
      if (const std::string top = walls_.outside_path(folder);
          entry_info(top + "/.git") || entry_info(top + "/HEAD"))
        return std::string{folder};
    return {};
  }

  [[nodiscard]] bool is_scratch_repository(const std::string& folder) const {
    const std::string top = repository_around(folder);
    return top.empty() || (top != walls_.top_of(top) && is_scratch(top));
  }

  // A scratch clone can still overwrite a real remote.
  [[nodiscard]] bool pushes_elsewhere(const effects::GitFacts& git) const {
    if (git.op != effects::GitFacts::Op::push) return false;
    const std::string top = repository_around(git.folder);
    const auto folders = find_git_folders(walls_.outside_path(top));
    const auto text = read_file((folders ? folders->common : walls_.outside_path(top)) + "/config");
    const GitSettings settings = parse_git_config(text ? *text : "").value_or({});
    const std::string remote = concat("remote.", git.remote.empty() ? "origin" : git.remote);
    std::string url = find_setting(settings, remote + ".pushurl")
                          .value_or(find_setting(settings, remote + ".url").value_or(git.remote));
    if (url.starts_with("file://")) url.erase(0, 7);
    return contains(url, ":") || !is_scratch(absolute_path(top, url));
  }

  const Walls& walls_;
  const MadeByCommand& is_made_;
};

}  // namespace

bool may_do_harm_at_start(std::string_view program, const Policy& policy) {
  const ToolFacts facts = tool_facts(program, policy.tool_facts);
  return !facts.is(Trait::only_starts_others) && !facts.is(Trait::only_builds) &&
         !quirks::is_git_hook(program) && effects::can_do_harm(program, policy.tables);
}

Assessment judge_program(const ProgramStart& start, const Situation& situation, const Policy& policy,
                         const MadeByCommand& is_made_by_command, const Counsel& counsel) {
  const Strings& words = start.words;
  effects::Analysis analysis = effects::analyze_argv(words, situation, policy.tables);
  // A script too large to look into is no reason to stop: its programs come here one by one.
  analysis.limit_passed.clear();
  analysis.syntax_error.clear();
  const RunningScene scene{situation.walls, is_made_by_command};
  const bool starts_others = tool_facts(words.front(), policy.tool_facts).is(Trait::only_starts_others) ||
                             quirks::is_git_hook(words.front());
  const bool is_hooks_step = std::ranges::any_of(start.lineage.starters, quirks::runs_git_hooks);
  const auto matters = [&](const Effect& effect, const effects::Invocation& call) {
    if (effect.detail == screen::kLearnedGuess && scene.is_under_test(start.file, situation.folder))
      return false;
    if (is_hooks_step && scene.is_kept_by_undo(effect)) return false;
    return call.in_text && !starts_others && scene.matters(effect) &&
           !quirks::is_left_to_walls(call.normal, effect.target);
  };
  const std::string program = analysis.invocations.empty() ? "" : analysis.invocations.front().program;
  analysis.starter = effects::Analysis::Starter::agent;
  // Finding out means reading the whole command again, so only when a rule hangs on it.
  if (meets_rule_for_agent({"", analysis, situation}, policy) &&
      !is_started_by_agent(program, start.lineage, situation, policy))
    analysis.starter = effects::Analysis::Starter::project;
  return judge_started(std::move(analysis), situation, policy, counsel, matters);
}

}  // namespace gatesh
