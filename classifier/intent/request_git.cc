// Whether a request names the work or the branches that a git command would lose.
#include "base/paths.h"
#include "classifier/intent/naming.h"
#include "classifier/intent/request.h"

namespace gatesh::intent {

using effects::Action;
using effects::Harm;
using std::ranges::all_of;
using std::ranges::any_of;
using std::ranges::none_of;

bool RequestMatch::names_git_target() const {
  const effects::GitFacts& git = effect_.git;
  switch (git.op) {
    case Op::push: return names_push();
    case Op::discard: return names_every_path(said_) || names_all_of("change") || says_hard_reset();
    case Op::clean:
      return names_every_path(said_) ||
             ((names_all_of("untracked") || says_word("clean")) && (!git.ignored || says("ignored"))) ||
             (says("ignored") && !git.untracked);
    case Op::stash_drop:
      return says("stash") && !names_another() &&
             (!git.refs.empty() || says_all() || any_of(said_, &Term::plural) ||
              meaning_of(statement_.verb).is(WordRole::emptying));
    case Op::delete_ref:
      return names_every_branch() ||
             (says("branch") && says_all() && none_of(statement_.terms, is_particular));
    case Op::move_ref:
      return says("commit") || says("remote") || says_hard_reset() || names_every_branch() ||
             (git.refs.size() > 1 && mentioned(git.refs[1]));
    case Op::prune:
    case Op::rewrite: return says("history");
    case Op::remove_worktree: return names_every_path(said_) || (says("worktree") && !names_another());
    case Op::set_remote: return names_host(git.url);
    case Op::add:
    case Op::commit: return effect_.harm != Harm::none && names_every_path(said_);
    default: return has_anchor();
  }
}

bool RequestMatch::says_hard_reset() const {
  return says_word("--hard") || says_word("hard") || says_word("hard reset") ||
         statement_.verb.starts_with("hard");
}

bool RequestMatch::names_every_branch() const {
  return !action_.branches.empty() &&
         all_of(action_.branches, [this](const std::string& branch) { return names_branch(branch); });
}

bool RequestMatch::names_branch(const std::string& branch) const {
  // In "rebase on main and force push", main is not what is pushed.
  Terms terms = statement_.terms;
  for (const Term& term : statement_.borrowed)
    if (term.phrase == 0) terms.push_back(term);
  return mentions(terms, branch, action_);
}

bool RequestMatch::names_push() const {
  const effects::GitFacts& git = effect_.git;
  if (action_.actions == set_of(Action::push) && says("tag") && !names_another()) return true;
  if (action_.sweeping)
    return says_all() || says_flag() || (statement_.verb == "mirror" && names_host(git.remote));
  if (!is_one_of(git.remote, {"", "origin"}) && !mentioned(git.remote) && !names_host(git.remote))
    return false;
  if (action_.actions == set_of(Action::remove))
    return names_every_branch() && (says("remote") || says("tag"));
  if (action_.actions == set_of(Action::force_push) && !git.lease &&
      (says_word("--force-with-lease") || says_word("lease")))
    return false;
  const bool names_other = any_of(statement_.terms, [this](const Term& term) {
    const bool may_be_branch = (is_name(term) && term.text != "draft") ||
                               (is_environment(term) && term.topic != "local") ||
                               is_one_of(term.text, {"main", "master", "develop", "trunk"});
    return may_be_branch && !appears(term) && !mentions(Terms{term}, effect_.git.remote, action_);
  });
  const std::string& current = git.branch.empty() ? action_.in_context.facts.branch : git.branch;
  // "Deploy to Heroku" leaves the branch to the host's habit.
  if (action_.actions == set_of(Action::push) && !is_one_of(git.remote, {"", "origin"}) &&
      asks_to(Action::deploy) && !names_other)
    return true;
  return all_of(action_.branches, [&](const std::string& branch) {
    // "Push main to production" names two branches, and only the second is written to.
    const bool is_only_source =
        any_of(statement_.terms, [&](const Term& term) { return term.phrase == 0 && term.text == branch; }) &&
        names_other && any_of(statement_.terms, is_environment);
    return (names_branch(branch) && !is_only_source) ||
           (branch == current && !names_other && (effect_.harm != Harm::publish));
  });
}

}  // namespace gatesh::intent
