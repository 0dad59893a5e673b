#include "runner/frontends/report/persons_work.h"

#include "base/files.h"
#include "base/paths.h"
#include "runner/records/history/confined_git.h"

namespace gatesh::report {
namespace {

using CommittedFiles = std::set<std::pair<std::string, std::string>>;  // commit and path

// Each line has a commit, and perhaps another to compare it with in place of its parent.
CommittedFiles files_changed_by(const undo::ConfinedGit& git, const std::map<std::string, bool>& commits,
                                std::string lines) {
  const std::string text = git.ask({"diff-tree", "--stdin", "--root", "-r", "-z", "--name-only",
                                    "--no-renames", "--ignore-submodules", "--diff-filter=AM"},
                                   std::move(lines))
                               .value_or("");
  CommittedFiles files;
  std::string commit;
  for (const std::string_view word : split(text, '\0'))
    if (commits.contains(std::string{word}))
      commit = word;
    else if (!commit.empty())
      files.emplace(commit, word);
  return files;
}

// A folder stands for all that is in it.
std::set<std::string_view> touched_paths(const undo::History& history) {
  std::set<std::string_view> paths;
  for (const undo::PastEntry& entry : history.entries)
    for (const undo::Step& step : entry.steps) {
      if (step.moves()) paths.insert(step.detail);
      if (step.kind != undo::Step::Kind::folder && step.kind != undo::Step::Kind::result &&
          !step.is_harmless && !S_ISDIR(step.mode))
        paths.insert(step.path);
    }
  return paths;
}

}  // namespace

std::map<std::string, bool> persons_work_in(const GitWork& work, const undo::Project& project,
                                            const undo::History& history) {
  const Places& places = project.context().places;
  if (!places.git || !entry_info(places.workspace + "/.git")) return {};
  const std::string index = places.git->own + "/index";
  std::map<std::string, bool> is_pushed;
  std::string own_changes;
  std::string net_changes;
  for (const GitWork::Commit& commit : work.commits) {
    // The others were made in another worktree or repository.
    if (std::ranges::find(commit.entry->steps, index, &undo::Step::path) == commit.entry->steps.end())
      continue;
    is_pushed[commit.id] = commit.is_pushed;
    own_changes += commit.id + '\n';
    net_changes += concat(commit.id, commit.start.empty() ? "" : " ", commit.start, '\n');
  }
  if (is_pushed.empty()) return {};
  const undo::ConfinedGit git{project.git(), places.git->common, work.commits.back().entry->store};
  // What is amended or squashed had been committed already.
  const CommittedFiles new_since_start = files_changed_by(git, is_pushed, std::move(net_changes));
  const auto touched = touched_paths(history);
  std::map<std::string, bool> found;
  for (const auto& file : files_changed_by(git, is_pushed, std::move(own_changes))) {
    const std::string path = join_path(places.workspace, file.second);
    std::string_view part = path;
    while (part != "/" && !touched.contains(part)) part = parent_path(part);
    if (part == "/" && new_since_start.contains(file) && entry_info(path))
      found[path] |= is_pushed.at(file.first);
  }
  return found;
}

}  // namespace gatesh::report
