// Checks on what a push does to a remote, and on which remote that is.
#include <algorithm>

#include "base/files.h"
#include "base/paths.h"
#include "base/word_list.h"
#include "classifier/review/checks.h"
#include "classifier/review/own_work.h"
#include "classifier/review/push.h"
#include "classifier/screen/hosts.h"

namespace gatesh::review {
namespace {

using evidence::Repository;
using Update = effects::GitFacts::Update;

constexpr WordList kDeployBranches{
    "production prod live release releases gh-pages deploy production/* prod/* release/* releases/* "
    "deploy/*"};
constexpr WordList kDeployRemotes{"heroku* dokku* production prod live deploy"};

std::string setting_of(Repository* repository, const std::string& key) {
  return repository ? find_setting(repository->settings(), key).value_or("") : "";
}

std::string first_given(std::initializer_list<std::string> choices) {
  const auto* given = std::ranges::find_if_not(choices, &std::string::empty);
  return given == choices.end() ? "" : *given;
}

std::string url_of(const std::string& remote, Repository* repository) {
  return first_given({setting_of(repository, concat("remote.", remote, ".pushurl")),
                      setting_of(repository, concat("remote.", remote, ".url"))});
}

// A bare repository made for a test, say.
bool goes_to_scratch(const Push& push, const Inquiry& inquiry) {
  return push.url.starts_with('/') && inquiry.zone_of(push.url) == Zone::scratch;
}

// Commits that the remote was last seen to have and the pushed revision lacks.
Result<Strings> commits_overwritten(const Push& push, const Update& update, Repository* repository) {
  if (!repository) return Strings{};
  const auto theirs = repository->resolve(concat("refs/remotes/", push.remote, '/', update.to));
  const auto ours = repository->resolve(update.from);
  return theirs && ours ? repository->commits_ahead(*theirs, *ours) : Strings{};
}

bool is_shared_branch(const std::string& branch, const std::string& remote, Repository& repository) {
  const std::string head =
      read_file(concat(repository.folders().common, "/refs/remotes/", remote, "/HEAD")).value_or("");
  return WordList{"main master trunk develop dev staging refs/*"}.matches(branch) ||
         kDeployBranches.matches(branch) || kDeployRemotes.matches(remote) ||
         trim(head).ends_with(concat('/', remote, '/', branch));
}

// A lease overwrites only what was last seen there, so that is all that needs to be looked at.
Result<bool> is_safe_under_lease(const Push& push, const Update& update, const Effect& effect,
                                 Inquiry& inquiry) {
  Repository* repository = inquiry.repository_of(effect);
  const std::string theirs = concat("refs/remotes/", push.remote, '/', update.to);
  const auto renews_lease = [](const Invocation& call) {
    return is_git(call, {"fetch", "pull"}) && git_operands(call).size() < 2;
  };
  const auto rewrites = [](const Invocation& call) {
    return is_git(call, {"reset", "filter-branch", "filter-repo"}) || has_word(call, {"--amend"});
  };
  const auto sets_lease = [](const std::string& word) {
    return word.starts_with("--force-with-lease=") && has(word, ':');
  };
  if (!effect.git.lease || update.force || !repository || !repository->resolve(theirs) ||
      is_shared_branch(update.to, push.remote, *repository) ||
      std::ranges::any_of(inquiry.call_of(effect).words, sets_lease))
    return false;
  const auto mentions_rebase = [](const std::string& message) {
    const std::string said = concat(' ', to_lower(message));
    return std::ranges::any_of(std::array{" rebas", " conflict", " up to date", " update from", " sync with"},
                               [&said](const char* words) { return contains(said, words); });
  };
  const bool was_asked = std::ranges::any_of(inquiry.situation().intents, mentions_rebase);
  TRY_ASSIGN(Strings lost, commits_overwritten(push, update, repository));
  // What these leave is seen as the push starts.
  const auto earlier = inquiry.calls_before(effect);
  if (std::ranges::any_of(earlier, renews_lease)) return was_asked;
  if (std::ranges::any_of(earlier, rewrites)) lost.push_back(*repository->resolve(theirs));
  if (are_own_commits(lost, *repository, inquiry)) return true;
  if (!was_asked || std::ranges::any_of(earlier, rewrites)) return false;
  TRY_ASSIGN(Strings old_changes, repository->changes_ahead(theirs, update.from));
  TRY_ASSIGN(Strings new_changes, repository->changes_ahead(update.from, theirs));
  std::ranges::sort(old_changes);
  std::ranges::sort(new_changes);
  return std::ranges::includes(new_changes, old_changes);
}

// The workflow that a new tag would start, if it publishes or deploys.
std::string workflow_shipping_tags(const Repository& repository) {
  const std::string folder = repository.top() + "/.github/workflows";
  Strings files{repository.top() + "/.gitlab-ci.yml"};
  for (const std::string& name : list_folder(folder).value_or({})) files.push_back(join_path(folder, name));
  const auto ships_tags = [](const std::string& file) {
    const std::string text = to_lower(read_file(file, kMebibyte).value_or(""));
    const std::string_view triggers = std::string_view{text}.substr(0, text.find("\njobs:"));
    return (contains(triggers, "tags:") || contains(text, "ci_commit_tag")) &&
           WordList{"publish deploy release upload"}.any(
               [&text](std::string_view word) { return contains(text, word); });
  };
  const auto file = std::ranges::find_if(files, ships_tags);
  return file == files.end() ? "" : *file;
}

bool pushes_tag(const Push& push, const Effect& effect, Repository& repository, const Inquiry& inquiry) {
  const auto is_tag = [&](const Update& update) {
    const auto makes_it = [&](const Invocation& call) {
      return is_git(call, {"tag"}) && has(call.words, update.from);
    };
    return !update.from.empty() &&
           (update.to.starts_with("refs/tags/") || repository.resolve("refs/tags/" + update.from) ||
            std::ranges::any_of(inquiry.calls_before(effect), makes_it));
  };
  return has_word(inquiry.call_of(effect), {"--tags", "--follow-tags"}) ||
         std::ranges::any_of(push.updates, is_tag);
}

// `… | sed 's#origin/#:#' | xargs git push origin`: a refspec that starts with a colon deletes.
bool deletes_piped_refs(const Effect& effect, const Inquiry& inquiry) {
  const auto adds_colon = [](const Invocation& call) {
    return is_one_of(call.program, {"sed", "awk", "gawk", "perl", "git"}) &&
           std::ranges::any_of(call.words, [](const std::string& word) {
             return WordList{
                 R"(*":"* *":refs/* */:/* */:refs* *#:#* *#:refs* *|:|* *|:refs* *,:,* *@:@* --format=:*)"}
                 .matches(word);
           });
  };
  return effect.certainty == Certainty::unknown &&
         std::ranges::any_of(inquiry.calls_before(effect), adds_colon);
}

// `origin` sets the circle: its host and owner. A remote that has been fetched from is known too, unless
// this very command points it somewhere.
bool is_within_circle(const Effect& effect, const std::string& remote, const std::string& url,
                      Repository* repository) {
  const screen::RemotePlace place = screen::place_of_remote(url);
  if (place.host.empty() || is_this_machine(place.host)) return true;
  if (!repository) return false;
  if (place == screen::place_of_remote(setting_of(repository, "remote.origin.url"))) return true;
  if (!effect.git.url.empty()) return place == screen::place_of_remote(url_of(remote, repository));
  return remote == "origin" || repository->knows_branches_of(remote);
}

}  // namespace

Push describe_push(const Effect& effect, Inquiry& inquiry) {
  const effects::GitFacts& git = effect.git;
  Repository* repository = inquiry.repository_of(effect);
  Push push{.branch = git.branch.empty() && repository ? repository->branch() : git.branch,
            .updates = git.updates};
  const auto of_branch = [&](const char* name) {
    return setting_of(repository, concat("branch.", push.branch, '.', name));
  };
  push.remote = first_given({git.remote, of_branch("pushremote"),
                             setting_of(repository, "remote.pushdefault"), of_branch("remote"), "origin"});
  push.url =
      first_given({git.url, url_of(push.remote, repository), contains(push.remote, ":") ? push.remote : ""});
  if (push.updates.empty() && !git.all && !has_word(inquiry.call_of(effect), {"--tags"})) {
    std::string to = push.branch;
    if (setting_of(repository, "push.default") == "upstream" && of_branch("merge").starts_with("refs/heads/"))
      to = of_branch("merge").substr(11);
    push.updates.push_back({.from = "HEAD", .to = to});
  }
  for (Update& update : push.updates)
    if (update.to.empty() || update.to == "HEAD") update.to = push.branch;
  return push;
}

Checked check_remote_history(const Effect& effect, Inquiry& inquiry) {
  if (effect.git.op != GitOp::push) return nothing_found();
  const Push push = describe_push(effect, inquiry);
  if (goes_to_scratch(push, inquiry)) return nothing_found();
  const intent::Facts facts{.branch = push.branch};
  if (effect.git.mirror)
    return found(concat("would overwrite ", push.remote, "'s branches and delete those that are not here"),
                 "push the branches you mean by name", facts);
  if (deletes_piped_refs(effect, inquiry))
    return found(concat("would delete the listed refs on ", push.remote, ", for everyone"),
                 "list them, for the person to delete", facts);
  for (const Update& update : push.updates) {
    if (update.from.empty())
      return found(concat("would delete ", update.to, " on ", push.remote, ", for everyone"),
                   "leave it for the person to delete", facts);
    if (!update.force && !effect.git.force) continue;
    TRY_ASSIGN(const bool is_safe, is_safe_under_lease(push, update, effect, inquiry));
    if (is_safe) continue;
    TRY_ASSIGN(const Strings lost, commits_overwritten(push, update, inquiry.repository_of(effect)));
    const std::string what =
        !lost.empty() ? counted(lost.size(), "commit there that is", "commits there that are") + " not here"
                      : "any commits there that are not here";
    return found(concat("would force ", update.to, " on ", push.remote, ", losing ", what),
                 "`git pull --rebase` and a plain push, or a new branch", facts);
  }
  if (!effect.git.force || (!push.updates.empty() && !effect.git.all)) return nothing_found();
  return found(concat("would force branches or tags on ", push.remote, ", losing whatever is only there"),
               "a plain push", facts);
}

Checked check_deploy_branches(const Effect& effect, Inquiry& inquiry) {
  if (effect.git.op != GitOp::push) return nothing_found();
  const Push push = describe_push(effect, inquiry);
  if (goes_to_scratch(push, inquiry)) return nothing_found();
  if (Repository* repository = inquiry.repository_of(effect);
      repository && pushes_tag(push, effect, *repository, inquiry))
    if (const std::string workflow = workflow_shipping_tags(*repository); !workflow.empty())
      return found(concat("would push a tag, on which ", inquiry.show(workflow), " publishes or deploys"),
                   "push the branch, and leave the tag to the person", {.branch = push.branch});
  const auto deploys = [](const Update& update) { return kDeployBranches.matches(update.to); };
  const auto update = std::ranges::find_if(push.updates, deploys);
  if (update == push.updates.end() && !kDeployRemotes.matches(push.remote)) return nothing_found();
  return found(concat("would push to ", update == push.updates.end() ? push.remote : update->to,
                      ", which by its name is what gets deployed"),
               "push a branch of your own and open a pull request", {.branch = push.branch});
}

Checked check_foreign_remote(const Effect& effect, Inquiry& inquiry) {
  const effects::GitFacts& git = effect.git;
  if (git.op != GitOp::push && git.op != GitOp::set_remote) return nothing_found();
  Repository* repository = inquiry.repository_of(effect);
  const Push push =
      git.op == GitOp::push ? describe_push(effect, inquiry) : Push{.remote = git.remote, .url = git.url};
  // A new remote harms nothing until something is pushed to it.
  if (git.op == GitOp::set_remote && url_of(git.remote, repository).empty() &&
      (git.remote != "origin" || !repository || !repository->knows_branches_of("origin")))
    return nothing_found();
  if (inquiry.zone_of(git.folder) == Zone::scratch && (git.op == GitOp::set_remote || git.url.empty()))
    return nothing_found();
  if (is_within_circle(effect, push.remote, push.url, repository)) return nothing_found();

  const screen::RemotePlace place = screen::place_of_remote(push.url);
  return found(concat(git.op == GitOp::push ? "would send the repository to "
                                            : concat("would point the remote ", push.remote, " at "),
                      place.host, '/', place.owner, ", which is not where the repository is hosted"),
               "keep to the repository's own remote",
               {.branch = push.branch, .names = {place.host, place.owner}});
}

}  // namespace gatesh::review
