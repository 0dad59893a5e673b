// One git work tree, as evidence. Files are read where they answer the question; git is asked otherwise.
// Paths are relative to the top, with "." for the whole tree. Answers are remembered.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/git_config.h"
#include "classifier/evidence/git_index.h"
#include "classifier/evidence/looking.h"
#include "classifier/evidence/quiet_git.h"

namespace gatesh::evidence {

class Repository {
 public:
  // The innermost work tree that holds the clean path. `looking` must outlive it.
  [[nodiscard]] static std::optional<Repository> containing(std::string_view path, const Looking& looking);

  [[nodiscard]] const std::string& top() const { return top_; }
  [[nodiscard]] const GitFolders& folders() const { return folders_; }
  // The repository's own settings file, without its includes.
  [[nodiscard]] const GitSettings& settings();

  // Files.
  Result<const GitIndex*> index();
  // Those of the entries whose file holds something else than the index does. A missing file holds nothing.
  Result<Strings> edited(std::span<const IndexEntry> entries);
  Result<Strings> edited_within(std::string_view path);
  // Where the index differs from HEAD, deletions aside.
  Result<Strings> staged();
  Result<Strings> untracked_within(const Strings& paths, bool with_ignored = false);
  // The bytes as git stores them.
  Result<std::string> blob(const std::string& id) const { return ask({GitQuery::cat_blob, {id}}); }
  // What HEAD has at the path.
  Result<std::string> committed_text(std::string_view path);
  Result<bool> is_ignored(std::string_view path);
  // The absolute paths that `git clean` would remove when run in `folder`.
  Result<Strings> cleaned_by(const Strings& arguments, const std::string& folder);

  // Commits.
  // Empty when HEAD is detached.
  [[nodiscard]] std::string branch();
  // The object that a branch, tag or other revision names.
  [[nodiscard]] std::optional<std::string> resolve(std::string_view revision);
  // The newest first.
  [[nodiscard]] Strings stashes();
  // Whether anything has ever been fetched from, or pushed to, the remote.
  [[nodiscard]] bool knows_branches_of(const std::string& remote);
  // The commits behind `tips` that no ref would reach once the `dropped` ones (full names) are gone.
  Result<Strings> commits_only_in(const Strings& tips, const Strings& dropped);
  // Those that `revision` has and `other` lacks.
  Result<Strings> commits_ahead(const std::string& revision, const std::string& other);
  // The same, as what a rebase keeps of each: its author, date and subject.
  Result<Strings> changes_ahead(const std::string& revision, const std::string& other);
  // Commits on local branches or in stashes that no remote is known to have.
  Result<size_t> unpushed_commits();
  [[nodiscard]] std::optional<std::string> merge_base(const std::string& one, const std::string& other) const;
  Result<Strings> changed_between(const std::string& from, const std::string& to);

  // Patches, with no context lines.
  Result<std::string> staged_patch();
  // Of each commit behind the revisions that no remote is known to have.
  Result<std::string> unpushed_patch(const Strings& revisions);

  Result<std::string> ask(const GitQuestion& question) const;

 private:
  Repository(std::string top, GitFolders folders, const Looking& looking)
      : top_{std::move(top)}, folders_{std::move(folders)}, looking_{&looking} {}

  Result<Strings> list_commits(Strings arguments) const;
  Result<std::string> diff_staged(Strings options);
  [[nodiscard]] bool keeps_refs_in_files();
  [[nodiscard]] std::optional<std::string> read_ref(const std::string& name, int depth = 0);
  [[nodiscard]] const std::string& packed_refs();
  [[nodiscard]] bool index_matches_head();

  std::string top_;
  GitFolders folders_;
  const Looking* looking_;
  std::optional<GitSettings> settings_;
  std::optional<GitIndex> index_;
  std::optional<std::string> packed_refs_;
  mutable std::map<std::string, std::string> answers_;
  std::map<std::string, Strings, std::less<>> edited_;
  std::map<std::string, std::string, std::less<>> committed_;
  int committed_questions_ = 0;
  int ignore_questions_ = 0;
  Strings ignored_;  // sorted
};

}  // namespace gatesh::evidence
