#include "runner/frontends/report/losses.h"

#include <map>
#include <set>

#include "base/files.h"
#include "base/paths.h"
#include "runner/records/history/confined_git.h"
#include "sandbox/undo/entry_writer.h"
#include "sandbox/undo/lost_and_found.h"

namespace gatesh::report {
namespace {

using undo::PastEntry;
using undo::Step;
using undo::Version;

LostFile::Fate fate_of(const Version& version) {
  return version.is_kept() ? LostFile::Fate::restorable : LostFile::Fate::not_kept;
}

// By path, the last thing that an undo did there, the agent's own included.
std::map<std::string_view, const Step*> results_of_undos(const undo::History& history) {
  std::map<std::string_view, const Step*> results;
  for (const PastEntry& entry : history.entries)
    for (const Step& step : entry.steps)
      if (step.kind == Step::Kind::result && step.area == undo::Area::working &&
          (entry.heading.is_undo || (step.detail != Step::kWritten && step.stamp.size > 0)))
        results[step.path] = &step;
  return results;
}

// Those that were known for losses when their command ended.
void add_marked_losses(const undo::History& history, const undo::Span& span, std::vector<LostFile>& lost) {
  const auto results = results_of_undos(history);
  for (const PastEntry* entry : span.entries) {
    std::set<std::string_view> remade;
    for (const Step& step : entry->steps)
      if (step.kind == Step::Kind::result && step.detail == Step::kWritten && step.stamp.size > 0)
        remade.insert(step.path);
    for (const Step& step : entry->steps) {
      if (!step.is_lost || step.time < span.since) continue;
      const std::string& path = home_of(step, entry->steps);
      const Version present = Version::of(undo::look_at(path));
      const auto result = results.find(path);
      const bool has_come_back = result != results.end() && result->second->time > entry->horizon &&
                                 result->second->stamp.size == step.stamp.size &&
                                 result->second->stamp.modified == step.stamp.modified;
      const bool is_there = present.is_like(step.mode, step.stamp) &&
                            (step.checksum == 0 || step.stamp.size >= undo::kLargeFile ||
                             present.checksum(path) == step.checksum);
      const LostFile::Fate fate = fate_of(Version::before(*entry, step));
      const bool is_back = entry->is_undone || has_come_back || is_there;
      lost.push_back({path, entry, is_back ? LostFile::Fate::back : fate,
                      step.kind == Step::Kind::removed && remade.contains(path)});
    }
  }
}

void add_repositories(const undo::Span& span, const undo::NetChange& change, const std::string& workspace,
                      std::vector<LostFile>& lost) {
  for (const undo::RepositoryChange& repository : change.repositories) {
    const std::string& folder = repository.git_folder;
    if (repository.whole != "destroyed" || file_name(folder) != ".git" ||
        !undo::rebuildable_part(folder, workspace).empty())
      continue;
    for (const PastEntry* entry : span.entries) {
      const auto removes_head = [&folder](const Step& step) {
        return step.kind == Step::Kind::removed && step.path == folder + "/HEAD";
      };
      if (std::ranges::none_of(entry->steps, removes_head)) continue;
      const bool is_kept = std::ranges::all_of(entry->steps, [&](const Step& step) {
        return (!step.keeps() && step.kind != Step::Kind::not_kept) ||
               !is_within(step.path, folder + "/objects") || Version::before(*entry, step).is_kept();
      });
      lost.push_back({folder, entry, is_kept ? LostFile::Fate::restorable : LostFile::Fate::not_kept});
      break;
    }
  }
}

// Undo takes a folder for build output by its name. That is no ground for saying that nothing was lost.
void add_unignored_output(const undo::Project& project, const undo::Span& span, const undo::NetChange& change,
                          std::vector<LostFile>& lost) {
  const Places& places = project.context().places;
  Strings folders;
  for (const undo::OutputChange& output : change.outputs)
    if (places.git && output.deleted > 0 && is_within(output.path, places.workspace) &&
        !undo::is_tools_folder(file_name(output.path)))
      folders.push_back(output.path);
  if (folders.empty()) return;
  std::map<std::string, Version> deleted;
  std::string paths;
  for (const undo::FileChange& file : project.net_change(span, {.with_lines = false, .paths = folders}).files)
    if (!file.after && file.before.step && file.before.step->has_contents() && !has(folders, file.path) &&
        undo::rebuildable_part(file.path, undo::rebuildable_part(file.path, places.workspace)).empty()) {
      deleted[file.path] = file.before;
      paths += file.path + '\0';
    }
  if (deleted.empty()) return;
  const undo::ConfinedGit git{project.git(), places.git->common, span.entries.back()->store};
  // It fails if none is ignored.
  const std::string ignored =
      git.ask({"-C", places.workspace, "--work-tree=.", "check-ignore", "--no-index", "-z", "--stdin"},
              std::move(paths))
          .value_or("");
  for (const std::string_view path : split(ignored, '\0')) deleted.erase(std::string{path});
  for (const auto& [path, version] : deleted) lost.push_back({path, version.entry, fate_of(version)});
}

}  // namespace

std::vector<LostFile> lost_files(const undo::Project& project, const undo::History& history,
                                 const undo::Span& span, const undo::NetChange& change) {
  std::vector<LostFile> lost;
  add_marked_losses(history, span, lost);
  add_repositories(span, change, project.context().places.workspace, lost);
  add_unignored_output(project, span, change, lost);
  return lost;
}

}  // namespace gatesh::report
