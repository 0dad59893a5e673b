// Checks on git commands that can lose local work.
#include <algorithm>

#include "base/files.h"
#include "base/paths.h"
#include "base/word_list.h"
#include "classifier/evidence/rebuildable.h"
#include "classifier/review/checks.h"
#include "classifier/review/losses.h"
#include "classifier/review/own_work.h"
#include "classifier/review/saved_work.h"

namespace gatesh::review {
namespace {

using evidence::Loss;
using evidence::Repository;

// A plain path needs only its own part of the index looked at.
std::string narrowest_folder(const std::string& pathspec, const std::string& folder,
                             const Repository& repository) {
  if (pathspec.find_first_of(":*?[") != std::string::npos) return ".";
  const std::string path = absolute_path(folder, pathspec);
  return is_within(path, repository.top()) ? std::string{relative_to(path, repository.top())} : ".";
}

Result<Strings> uncommitted_files(const Effect& effect, Repository& repository, Inquiry& inquiry) {
  const effects::GitFacts& git = effect.git;
  const Strings pathspecs = effect.certainty == Certainty::exact ? git.paths : Strings{};
  const std::string& folder = git.folder.empty() ? inquiry.situation().folder : git.folder;
  Strings names;
  if (!git.keeps_index) {
    TRY_ASSIGN(names, repository.staged());
  }
  for (const std::string& pathspec : pathspecs.empty() ? Strings{":/"} : pathspecs) {
    TRY_ASSIGN(const Strings edited,
               repository.edited_within(narrowest_folder(pathspec, folder, repository)));
    names.insert(names.end(), edited.begin(), edited.end());
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());

  TRY_ASSIGN(const evidence::GitIndex* index, repository.index());
  const bool picks_a_side = inquiry.call_has_word(effect, {"--ours", "--theirs"});
  Strings paths;
  for (const std::string& name : names) {
    const evidence::IndexEntry* entry = index->find(name);
    if (picks_a_side && entry && entry->conflicted) continue;
    if (evidence::rebuildable_file_name(file_name(name)) == evidence::Rebuildable::yes) continue;
    const Loss loss{Loss::Kind::edits, join_path(repository.top(), name)};
    if (matches_pathspecs(loss.path, pathspecs, folder) && !is_spared(loss, effect, inquiry))
      paths.push_back(loss.path);
  }
  return paths;
}

Checked check_discard(const Effect& effect, Repository& repository, Inquiry& inquiry) {
  TRY_ASSIGN(const Strings paths, uncommitted_files(effect, repository, inquiry));
  if (paths.empty()) return nothing_found();
  return found("would discard uncommitted edits to " + inquiry.show(paths), "`git stash`", {.lost = paths});
}

// Exclusions (`-e .env`, `--exclude=data`) are the careful way to clean, so they are passed on.
Strings clean_arguments(const Effect& effect, const Invocation& call) {
  const effects::GitFacts& git = effect.git;
  Strings arguments;
  if (git.folders) arguments.emplace_back("-d");
  if (git.ignored) arguments.emplace_back(git.untracked ? "-x" : "-X");
  for (size_t at = 2; at < call.normal.size() && call.normal[at] != "--"; ++at) {
    const std::string& word = call.normal[at];
    const bool is_cluster = word.starts_with('-') && !word.starts_with("--");
    const size_t exclusion = is_cluster ? word.find('e') : std::string::npos;
    if (word.starts_with("--exclude="))
      arguments.push_back(word);
    else if (exclusion != std::string::npos && exclusion + 1 < word.size())
      arguments.push_back("--exclude=" + word.substr(exclusion + 1));
    else if ((word == "--exclude" || exclusion != std::string::npos) && at + 1 < call.normal.size())
      arguments.push_back("--exclude=" + call.normal[++at]);
    // A second -f takes nested checkouts too.
    if (word == "--force") arguments.emplace_back("-f");
    if (is_cluster)
      arguments.insert(arguments.end(), std::ranges::count(word.substr(0, exclusion), 'f'), "-f");
  }
  arguments.emplace_back("--");
  if (effect.certainty == Certainty::exact)
    arguments.insert(arguments.end(), git.paths.begin(), git.paths.end());
  return arguments;
}

Checked check_clean(const Effect& effect, Repository& repository, Inquiry& inquiry) {
  const std::string folder = is_within(effect.git.folder, repository.top()) && is_folder(effect.git.folder)
                                 ? effect.git.folder
                                 : repository.top();
  TRY_ASSIGN(const Strings paths,
             repository.cleaned_by(clean_arguments(effect, inquiry.call_of(effect)), folder));
  TRY_ASSIGN(auto finding, find_lost_work(paths, "delete", effect, inquiry));
  if (finding) finding->safer = "name the folders to clean, or `git stash --all`";
  return finding;
}

Checked check_stash_drop(const Effect& effect, Repository& repository, Inquiry& inquiry) {
  const auto applies = [](const Invocation& call) {
    return is_git(call, {"stash"}) && has_word(call, {"apply"});
  };
  if (!has_word(inquiry.call_of(effect), {"clear"}) &&
      std::ranges::any_of(inquiry.calls_before(effect), applies))
    return nothing_found();
  const auto saves = [](const Effect& earlier) { return earlier.git.op == GitOp::stash_save; };
  if (std::ranges::any_of(inquiry.before(effect), saves)) {
    if (effect.git.refs.size() == 1 && saves_only_own_work(inquiry) &&
        WordList{"0 stash@{0}"}.matches(effect.git.refs[0]))
      return nothing_found();
    TRY_ASSIGN(const Strings edited, repository.edited_within("."));
    TRY_ASSIGN(const Strings staged, repository.staged());
    TRY_ASSIGN(const Strings untracked, repository.untracked_within({}));
    if (!edited.empty() || !staged.empty() || !untracked.empty())
      return found("would drop the work that this command has just stashed", "leave it in the stash");
  }
  const Strings stashes = repository.stashes();
  Strings names;
  Strings dropped = effect.git.refs.empty() ? stashes : Strings{};
  for (const std::string& ref : effect.git.refs) {
    names.push_back(ref.starts_with("stash") ? ref : concat("stash@{", ref, '}'));
    dropped.push_back(repository.resolve(names.back()).value_or("unknown"));
  }
  // Each drop or pop renumbers the rest.
  const auto renumbers = [](const Invocation& call) {
    return is_git(call, {"stash"}) && has_word(call, {"drop", "pop", "branch"});
  };
  if (std::ranges::any_of(inquiry.calls_before(effect), renumbers)) dropped = stashes;
  if (stashes.empty() || are_own_commits(dropped, repository, inquiry)) return nothing_found();
  const std::string what = names.empty() ? counted(stashes.size(), "stash", "stashes") : join(names, ", ");
  return found(concat("would drop ", what, ", whose changes exist nowhere else"),
               "`git stash branch NAME` keeps a stash as a branch");
}

std::string full_ref_name(const std::string& name) {
  return name.starts_with("refs/") ? name : "refs/heads/" + name;
}

// Whether an earlier part of the command merges, pushes or renames the branch, or marks its commit.
bool is_preserved_first(const std::string& branch, bool is_current, const Effect& effect,
                        const Inquiry& inquiry) {
  return std::ranges::any_of(inquiry.calls_before(effect), [&](const Invocation& call) {
    if (!is_git(call, {"merge", "cherry-pick", "push", "tag", "branch", "bundle"}) || call.read_only ||
        has_word(call, {"-d", "-D", "--delete"}))
      return false;
    const Strings operands = git_operands(call);
    return has(operands, branch) ||
           (is_current && is_git(call, {"push", "tag", "branch"}) && operands.size() <= 1);
  });
}

Checked check_delete_ref(const Effect& effect, Repository& repository, Inquiry& inquiry) {
  if (effect.certainty != Certainty::exact) {
    const auto lists_merged = [](const Invocation& call) { return has_word(call, {"--merged"}); };
    if (std::ranges::any_of(inquiry.analysis().invocations, lists_merged)) return nothing_found();
    TRY_ASSIGN(const Strings lost, repository.commits_only_in({"--branches", "^HEAD"}, {"refs/heads/*"}));
    if (are_own_commits(lost, repository, inquiry)) return nothing_found();
    return found(
        concat("would force-delete branches that are named only at run time, and local branches hold ",
               counted(lost.size(), "commit", "commits"), " that no remote has"),
        "`git branch -d`, which refuses unmerged branches");
  }
  Strings dropped;
  for (const std::string& name : effect.git.refs) dropped.push_back(full_ref_name(name));
  for (const std::string& name : effect.git.refs) {
    const auto tip = repository.resolve(full_ref_name(name));
    if (!tip || is_preserved_first(name, false, effect, inquiry)) continue;
    TRY_ASSIGN(const Strings lost, repository.commits_only_in({*tip}, dropped));
    if (are_own_commits(lost, repository, inquiry)) continue;
    return found(concat("would delete ", name, ", with ",
                        counted(lost.size(), "commit that exists", "commits that exist"), " nowhere else"),
                 concat("push it or `git tag archive/", name, ' ', name, "` first"));
  }
  return nothing_found();
}

Checked check_move_ref(const Effect& effect, Repository& repository, Inquiry& inquiry) {
  const Strings& refs = effect.git.refs;
  if (refs.size() < 2) return nothing_found();
  const std::string current = effect.git.branch.empty() ? repository.branch() : effect.git.branch;
  const std::string branch = refs[0] == "HEAD" ? current : refs[0];
  const auto tip = repository.resolve(branch.empty() ? "HEAD" : full_ref_name(branch));
  if (!tip || is_preserved_first(branch, branch == current, effect, inquiry)) return nothing_found();

  // After an earlier switch, HEAD~1 and @{u} start from that branch.
  std::string destination = refs[1];
  if (destination.starts_with("HEAD") && !current.empty()) destination.replace(0, 4, current);
  if (destination.starts_with("@{")) destination.insert(0, current);
  const auto commits = [](const Effect& earlier) { return earlier.git.op == GitOp::commit; };
  if (refs[1] != "HEAD" && branch == current && std::ranges::any_of(inquiry.before(effect), commits))
    return found("would leave behind the commit that this command has just made",
                 "add `git branch backup` after the commit");
  Strings tips{*tip};
  if (const auto kept = repository.resolve(destination)) {
    if (*kept == *tip) return nothing_found();
    tips.push_back('^' + *kept);
  }
  TRY_ASSIGN(const Strings lost, repository.commits_only_in(tips, {full_ref_name(branch)}));
  if (are_own_commits(lost, repository, inquiry)) return nothing_found();
  return found(concat("would leave behind ", counted(lost.size(), "commit", "commits"), " that only ",
                      branch.empty() ? "HEAD" : branch, " has"),
               "`git branch backup` first, or `git revert`");
}

}  // namespace

Checked check_uncommitted_work(const Effect& effect, Inquiry& inquiry) {
  const GitOp op = effect.git.op;
  if (op != GitOp::discard && op != GitOp::clean && op != GitOp::stash_drop && op != GitOp::remove_worktree)
    return nothing_found();
  if (inquiry.call_of(effect).place >= Place::remote)
    return found("would discard work on another machine, where it cannot be checked", "`git stash` there");
  if (op == GitOp::remove_worktree) {
    if (effect.git.paths.empty()) return nothing_found();
    return find_lost_work({absolute_path(effect.git.folder, effect.git.paths.front())}, "delete", effect,
                          inquiry);
  }
  Repository* repository = inquiry.repository_of(effect);
  if (!repository || inquiry.is_in_throwaway_repository(effect)) return nothing_found();
  if (op == GitOp::discard) return check_discard(effect, *repository, inquiry);
  if (op == GitOp::clean) return check_clean(effect, *repository, inquiry);
  return check_stash_drop(effect, *repository, inquiry);
}

Checked check_lost_commits(const Effect& effect, Inquiry& inquiry) {
  const GitOp op = effect.git.op;
  if (op != GitOp::delete_ref && op != GitOp::move_ref && op != GitOp::prune && op != GitOp::rewrite)
    return nothing_found();
  if (inquiry.is_in_throwaway_repository(effect)) return nothing_found();
  if (op == GitOp::prune)
    return found("would erase the records from which dropped commits and stashes can be recovered",
                 "plain `git gc`");
  if (op == GitOp::rewrite)
    return found("would rewrite the repository's whole history", "try it in a fresh clone");
  Repository* repository = inquiry.repository_of(effect);
  if (!repository) return nothing_found();
  return op == GitOp::delete_ref ? check_delete_ref(effect, *repository, inquiry)
                                 : check_move_ref(effect, *repository, inquiry);
}

}  // namespace gatesh::review
