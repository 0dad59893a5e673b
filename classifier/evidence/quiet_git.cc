#include "classifier/evidence/quiet_git.h"

#include "base/process.h"

namespace gatesh::evidence {
namespace {

Strings words_of(GitQuery query) {
  switch (query) {
    case GitQuery::ls_files: return {"ls-files", "-z"};
    case GitQuery::check_ignore: return {"check-ignore", "--no-index", "-z", "--stdin"};
    case GitQuery::hash_files: return {"hash-object", "--no-filters", "--stdin-paths"};
    case GitQuery::cat_blob: return {"cat-file", "blob"};
    case GitQuery::cat_objects: return {"cat-file", "--batch=%(objectsize)"};
    case GitQuery::object_ids: return {"cat-file", "--batch-check=%(objectname)"};
    case GitQuery::rev_parse: return {"rev-parse", "--verify", "--quiet"};
    case GitQuery::merge_base: return {"merge-base"};
    case GitQuery::rev_list: return {"rev-list"};
    case GitQuery::diff_staged:
      return {"diff-index", "--cached", "--no-ext-diff", "--no-textconv", "--ignore-submodules"};
    case GitQuery::diff_tree:
      return {"diff-tree", "-r", "--no-commit-id", "--no-ext-diff", "--no-textconv", "--ignore-submodules"};
    case GitQuery::clean_dry_run: return {"clean", "--dry-run"};
  }
  return {};
}

Environment quiet_environment(const Looking& looking) {
  return {{
      "HOME=" + looking.walls().home,  // for the person's own list of ignored names
      "PATH=/dev/null",
      "GIT_EXEC_PATH=/dev/null",
      "GIT_NO_LAZY_FETCH=1",
      "GIT_ALLOW_PROTOCOL=none",  // for versions that predate the line above
      "GIT_OPTIONAL_LOCKS=0",
      "GIT_NO_REPLACE_OBJECTS=1",
      "LC_ALL=C",
  }};
}

}  // namespace

Result<std::string> ask_git(const std::string& top, const GitFolders& folders, const GitQuestion& question,
                            const Looking& looking) {
  TRY(looking.check_time());
  const auto git = find_trusted_program("git", looking.environment().get("PATH"), looking.walls());
  if (!git) return Error{.cause = "git is not installed outside the workspace", .code = ENOENT};

  Strings arguments{"--no-pager", "--git-dir=" + folders.own, "--work-tree=" + top};
  // Empty, not "false": before git 2.36 the value of core.fsmonitor is always a program's name.
  for (const char* setting : {"core.fsmonitor=", "core.hooksPath=/dev/null", "core.quotePath=false"})
    arguments.insert(arguments.end(), {"-c", setting});
  const Strings command = words_of(question.query);
  arguments.insert(arguments.end(), command.begin(), command.end());
  arguments.insert(arguments.end(), question.arguments.begin(), question.arguments.end());

  auto output = run_helper({.program = *git,
                            .arguments = std::move(arguments),
                            .environment = quiet_environment(looking),
                            .folder = question.folder.empty() ? top : question.folder,
                            .input = question.input,
                            .time_limit = looking.time_left()});
  if (!output) return output.error();
  if (output->status > 1) return Error{.cause = concat("`git ", command.front(), "` failed in ", top)};
  return std::move(output->text);
}

}  // namespace gatesh::evidence
