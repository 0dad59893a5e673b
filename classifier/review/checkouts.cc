#include "classifier/review/checkouts.h"

#include "base/paths.h"
#include "classifier/review/powers.h"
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

// The call takes the files that differ between two commits from the first's version to the second's.
struct Passage {
  std::string from;
  std::string to;
  Strings names;  // relative to the top
};

Result<Passage> passage_of(const Invocation& call, const Arguments& arguments, Repository& repository) {
  const bool is_stash = is_git(call, {"stash"});
  const size_t position = is_stash ? 1 : 0;
  const bool is_named = arguments.revisions.size() > position;
  const bool is_pull = is_git(call, {"pull"});
  if (!is_named && !is_stash && !is_pull) return Passage{};
  const std::string name = is_pull    ? last_fetched(arguments, repository)
                           : is_named ? arguments.revisions[position]
                                      : "refs/stash";

  auto target = repository.resolve(is_stash && name.size() < 4 ? concat("stash@{", name, '}') : name);
  if (!target && is_git(call, {"checkout", "switch"})) target = repository.resolve("origin/" + name);
  const auto head = repository.resolve("HEAD");
  if (!target || !head || (*target == *head && !is_git(call, {"revert"}))) return Passage{};

  const auto base = is_git(call, {"checkout", "switch", "reset"}) ? head
                    : is_git(call, {"merge", "rebase", "pull"})   ? repository.merge_base(*head, *target)
                                                                  : repository.resolve(*target + '^');
  if (!base) return Passage{};
  Passage passage{*base, *target};
  TRY_ASSIGN(passage.names, repository.changed_between(*base, *target));
  if (is_git(call, {"revert"})) std::swap(passage.from, passage.to);
  // A rebase first takes the branch's own changes away, and then makes them again.
  if (is_git(call, {"rebase"}) && *base != *target) {
    TRY_ASSIGN(const Strings own, repository.changed_between(*base, *head));
    passage.names.insert(passage.names.end(), own.begin(), own.end());
  }
  return passage;
}

// Adds the versions that the supervisor will want to be the person's, before it writes the file for git.
// False if it would refuse anyway: git has to merge or replay versions, only the mode changes, or powers do.
bool add_versions_needed(const std::string& name, const Passage& passage, Repository& repository,
                         std::vector<FileVersion>& needed) {
  const auto version_in = [&](const std::string& commit) {
    auto text = repository.blob(concat(commit, ':', name));
    return FileVersion{name, text ? std::optional{*std::move(text)} : std::nullopt};
  };
  const FileVersion present = version_in("HEAD");
  const FileVersion from = version_in(passage.from);
  FileVersion to = version_in(passage.to);
  if (from.text == to.text || (present.text != from.text && present.text != to.text) ||
      changes_powers(present, to))
    return false;
  if (!to.text) needed.push_back(present);
  needed.push_back(std::move(to));
  return true;
}

}  // namespace

bool rewrites_work_tree(const Invocation& call) {
  if (is_git(call, {"reset"})) return has_word(call, {"--hard", "--merge", "--keep"});
  if (is_git(call, {"stash"})) return has_word(call, {"pop", "apply"});
  return is_git(call, {"checkout", "switch", "merge", "pull", "rebase", "cherry-pick", "revert"});
}

Result<std::vector<GuardedChange>> find_guarded_changes(Inquiry& inquiry) {
  const Walls& walls = inquiry.walls();
  const auto& calls = inquiry.analysis().invocations;
  std::vector<GuardedChange> changes;
  std::vector<FileVersion> needed;
  bool are_all_plain = true;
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
    TRY_ASSIGN(const Passage passage, passage_of(call, arguments, *repository));
    for (const std::string& name : passage.names) {
      std::string path = join_path(repository->top(), name);
      if ((!walls.is_protected(path) && !any_covers(walls.unwritable, path)) ||
          !matches_pathspecs(path, arguments.pathspecs, call.folder))
        continue;
      are_all_plain = are_all_plain && repository->top() == walls.workspace &&
                      walls.is_editor_or_agent_file(path) &&
                      add_versions_needed(name, passage, *repository, needed);
      changes.push_back({index, std::move(path)});
    }
  }
  // Last, since the remote may have to be asked.
  const auto& are_persons = inquiry.situation().are_persons_versions;
  if (!changes.empty() && are_all_plain && are_persons && are_persons(needed)) changes.clear();
  return changes;
}

}  // namespace gatesh::review
