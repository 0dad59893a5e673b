#include "classifier/review/checkouts.h"

#include "base/paths.h"
#include "classifier/review/saved_work.h"

namespace gatesh::review {
namespace {

using evidence::Repository;

struct Arguments {
  Strings revisions;
  Strings pathspecs;
};

Arguments read_arguments(const Invocation& call) {
  Arguments arguments;
  bool past_dashes = false;
  for (size_t at = 2; at < call.normal.size(); ++at) {
    const std::string& word = call.normal[at];
    if (past_dashes)
      arguments.pathspecs.push_back(word);
    else if (word == "--")
      past_dashes = true;
    else if (is_one_of(word, {"-b", "-B", "-c", "-C", "-m", "-X", "-s", "--orphan", "--create", "--message",
                              "--conflict"}))
      at += word != "-m" || !is_git(call, {"checkout", "switch"}) ? 1 : 0;
    else if (word == "-" || !word.starts_with('-'))
      arguments.revisions.push_back(word == "-" ? "@{-1}" : word);
  }
  return arguments;
}

// What a pull brings is known only as far as it has been fetched before.
std::string last_fetched(const Arguments& arguments, Repository& repository) {
  const Strings& named = arguments.revisions;
  return concat("refs/remotes/", named.empty() ? "origin" : named[0], '/',
                named.size() > 1 ? named[1] : repository.branch());
}

// The files that the call would rewrite, relative to the top.
Result<Strings> files_changed(const Invocation& call, const Arguments& arguments, Repository& repository) {
  const bool is_stash = is_git(call, {"stash"});
  const size_t position = is_stash ? 1 : 0;
  const bool is_named = arguments.revisions.size() > position;
  const bool is_pull = is_git(call, {"pull"});
  if (!is_named && !is_stash && !is_pull) return Strings{};
  const std::string name = is_pull    ? last_fetched(arguments, repository)
                           : is_named ? arguments.revisions[position]
                                      : "refs/stash";

  auto target = repository.resolve(is_stash && name.size() < 4 ? concat("stash@{", name, '}') : name);
  if (!target && is_git(call, {"checkout", "switch"})) target = repository.resolve("origin/" + name);
  const auto head = repository.resolve("HEAD");
  if (!target || !head || *target == *head) return Strings{};

  if (is_git(call, {"checkout", "switch", "reset"})) return repository.changed_between(*head, *target);
  const auto base = is_git(call, {"merge", "rebase", "pull"}) ? repository.merge_base(*head, *target)
                                                              : repository.resolve(*target + '^');
  if (!base) return Strings{};
  // A rebase first takes the branch's own changes away, and then makes them again.
  TRY_ASSIGN(Strings names, repository.changed_between(*base, *target));
  if (is_git(call, {"rebase"}) && *base != *target) {
    TRY_ASSIGN(const Strings own, repository.changed_between(*base, *head));
    names.insert(names.end(), own.begin(), own.end());
  }
  return names;
}

bool rewrites_work_tree(const Invocation& call) {
  if (is_git(call, {"reset"})) return has_word(call, {"--hard", "--merge", "--keep"});
  if (is_git(call, {"stash"})) return has_word(call, {"pop", "apply"});
  return is_git(call, {"checkout", "switch", "merge", "pull", "rebase", "cherry-pick", "revert"});
}

}  // namespace

Result<std::vector<GuardedChange>> find_guarded_changes(Inquiry& inquiry) {
  const Walls& walls = inquiry.walls();
  const auto& calls = inquiry.analysis().invocations;
  std::vector<GuardedChange> changes;
  for (int index = 0; index < std::ssize(calls); ++index) {
    const Invocation& call = calls[index];
    if (!rewrites_work_tree(call) || call.place != Place::local ||
        inquiry.zone_of(call.folder) != Zone::workspace)
      continue;
    Repository* repository = inquiry.repositories().containing(call.folder);
    if (!repository) continue;
    Arguments arguments = read_arguments(call);
    if (is_git(call, {"checkout"}) && arguments.revisions.size() > 1)
      arguments.pathspecs.assign(arguments.revisions.begin() + 1, arguments.revisions.end());
    TRY_ASSIGN(const Strings names, files_changed(call, arguments, *repository));
    for (const std::string& name : names) {
      std::string path = join_path(repository->top(), name);
      if ((walls.is_protected(path) || any_covers(walls.unwritable, path)) &&
          matches_pathspecs(path, arguments.pathspecs, call.folder))
        changes.push_back({index, std::move(path)});
    }
  }
  return changes;
}

}  // namespace gatesh::review
