#include "runner/frontends/report/losses.h"

#include <map>
#include <set>

#include "base/files.h"
#include "base/paths.h"
#include "runner/authority/confined_judge.h"
#include "runner/authority/old_versions.h"
#include "runner/frontends/report/overwriting.h"
#include "runner/records/history/confined_git.h"
#include "sandbox/undo/authorship_log.h"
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

using StepsByPath = std::map<std::string_view, const Step*>;

// The last thing that an undo did there, the agent's own included.
StepsByPath results_of_undos(const undo::History& history) {
  StepsByPath results;
  for (const PastEntry& entry : history.entries)
    for (const Step& step : entry.steps)
      if (step.kind == Step::Kind::result && step.area == undo::Area::working &&
          (entry.heading.is_undo || (step.detail != Step::kWritten && step.stamp.size > 0)))
        results[step.path] = &step;
  return results;
}

// Of the version that the step destroyed, which belongs at `path`.
LostFile::Fate fate_of(const PastEntry& entry, const Step& step, const std::string& path,
                       const StepsByPath& undos) {
  const Version present = Version::of(undo::look_at(path));
  const auto result = undos.find(path);
  const bool has_come_back = result != undos.end() && result->second->time > entry.horizon &&
                             result->second->stamp.size == step.stamp.size &&
                             result->second->stamp.modified == step.stamp.modified;
  const bool is_there =
      present.is_like(step.mode, step.stamp) &&
      (step.checksum == 0 || step.stamp.size >= undo::kLargeFile || present.checksum(path) == step.checksum);
  return entry.is_undone || has_come_back || is_there ? LostFile::Fate::back
                                                      : fate_of(Version::before(entry, step));
}

// Those that were known for losses when their command ended.
void add_marked_losses(const undo::Span& span, const StepsByPath& undos, std::vector<LostFile>& lost) {
  for (const PastEntry* entry : span.entries) {
    std::set<std::string_view> remade;
    for (const Step& step : entry->steps)
      if (step.kind == Step::Kind::result && step.detail == Step::kWritten && step.stamp.size > 0)
        remade.insert(step.path);
    for (const Step& step : entry->steps) {
      if (!step.is_lost || step.time < span.since) continue;
      const std::string& path = home_of(step, entry->steps);
      lost.push_back({path, entry, fate_of(*entry, step, path, undos),
                      step.kind == Step::Kind::removed && remade.contains(path)});
    }
  }
}

// Finds the person's files whose contents a command replaced. Comparing is too slow to do as a command ends.
class OverwriteFinder {
 public:
  OverwriteFinder(const undo::Project& project, const undo::History& history,
                  const std::set<std::string>& approved)
      : project_{project}, approved_{approved} {
    for (const PastEntry& entry : history.entries)
      for (const Step& step : entry.steps) {
        if (step.area != undo::Area::working) continue;
        if (step.keeps()) kept_[step.path].push_back(Version::before(entry, step));
        if (step.kind == Step::Kind::result && step.checksum != 0) written_.emplace(step.checksum, &step);
      }
  }

  void add(const undo::Span& span, const StepsByPath& undos, std::vector<LostFile>& lost) {
    for (const PastEntry* entry : span.entries)
      if (!entry->heading.is_undo) read(*entry, span.since);
    if (found_.empty()) return;
    ConfinedJudge judge;
    const std::vector<bool> in_git = are_in_git(versions_, project_.context().situation.walls, judge);
    for (const auto& [entry, step, first, end] : found_) {
      if (std::any_of(in_git.begin() + first, in_git.begin() + end, std::identity{})) continue;
      const Version present = Version::of(undo::look_at(step->path));
      const bool is_still_so = !present || differs(Version::before(*entry, *step), present, false);
      lost.push_back({.path = step->path,
                      .entry = entry,
                      .fate = is_still_so ? fate_of(*entry, *step, step->path, undos) : LostFile::Fate::back,
                      .is_overwritten = true});
    }
  }

 private:
  static constexpr size_t kLargestCompared = 64 * kMebibyte;

  struct Found {
    const PastEntry* entry;
    const Step* step;
    // In `versions_`: the one that was replaced, and those from which the conversation made it.
    ptrdiff_t first;
    ptrdiff_t end;
  };

  void read(const PastEntry& entry, int64_t since) {
    StepsByPath results;
    for (const Step& step : entry.steps)
      if (step.kind == Step::Kind::result && S_ISREG(step.mode) && step.stamp.size > 0)
        results[step.path] = &step;
    for (const Step& step : entry.steps) {
      const auto result = step.keeps() ? results.extract(step.path) : StepsByPath::node_type{};
      if (!result || step.time < since) continue;
      const Step& left = *result.mapped();
      if (replacements_.contains(step.stamp)) {
        replacements_.insert(left.stamp);
      } else if (may_be_only_copy(entry, step) && differs(Version::before(entry, step), successor(step, left),
                                                          step.detail == Step::kInPlace)) {
        replacements_.insert(left.stamp);
        note(entry, step);
      }
    }
  }

  bool may_be_only_copy(const PastEntry& entry, const Step& step) {
    if (step.area != undo::Area::working || !step.has_contents() || step.is_harmless || step.is_lost ||
        (step.names > 1 && step.detail != Step::kInPlace) || is_written_afresh(project_.shown(step.path)))
      return false;
    const undo::Heading& heading = entry.heading;
    const std::string_view name = file_name(step.path);
    const bool is_asked_for = contains(heading.command, name) &&
                              (approved_.contains(heading.id) || contains(heading.message, name));
    const auto [first, end] = written_.equal_range(step.checksum);
    const bool has_copy = std::any_of(first, end, [&step](const auto& one) {
      const Step& copy = *one.second;
      return copy.path != step.path && Version::of(undo::look_at(copy.path)).is_like(copy.mode, copy.stamp);
    });
    return !is_asked_for && !has_copy && !authorship(entry).made(step.stamp) &&
           !(step.detail == Step::kInPlace && is_binary(entry, step));
  }

  // Asked once for a path, so that a database is not read again for each command that wrote to it.
  bool is_binary(const PastEntry& entry, const Step& step) {
    const auto [known, is_new] = binaries_.try_emplace(step.path);
    if (is_new)
      known->second = has(Version::before(entry, step).read(step.path, kLargestCompared).value_or(""), '\0');
    return known->second;
  }

  // What the command left, or the nearest to it that can be read. None if later changes outweigh the
  // command's.
  [[nodiscard]] Version successor(const Step& step, const Step& left) const {
    const std::vector<Version>& kept = kept_.at(step.path);
    const auto later = std::ranges::find_if(
        kept, [&](const Version& one) { return one.step->time > step.time && one.is_kept(); });
    const Version next = later != kept.end() ? *later : Version::of(undo::look_at(step.path));
    const auto distance = [size = left.stamp.size](const undo::Stamp& other) {
      return std::max(size, other.size) - std::min(size, other.size);
    };
    return next.is_like(left.mode, left.stamp) || distance(next.stamp) < distance(step.stamp) ? next
                                                                                              : Version{};
  }

  static bool differs(const Version& old, const Version& next, bool is_in_place) {
    const std::string& path = old.step->path;
    const auto before = next ? old.read(path, kLargestCompared) : Error{};
    const auto after = before ? next.read(path, kLargestCompared) : Error{};
    return after && is_replaced(*before, *after, is_in_place);
  }

  void note(const PastEntry& entry, const Step& step) {
    const ptrdiff_t first = std::ssize(versions_);
    const std::string copy = entry.contents_path(step);
    versions_.push_back({step.path, copy, step.stamp.size, step.stamp.modified});
    for (std::string& earlier : authorship(entry).earlier_versions_of(step.stamp, copy))
      versions_.push_back({step.path, std::move(earlier)});
    found_.push_back({&entry, &step, first, std::ssize(versions_)});
  }

  const undo::AuthorshipLog& authorship(const PastEntry& entry) {
    const std::string& conversation = entry.heading.conversation;
    return authorship_.try_emplace(entry.store.authorship_path(conversation), entry.store, conversation)
        .first->second;
  }

  const undo::Project& project_;
  const std::set<std::string>& approved_;
  std::map<std::string_view, std::vector<Version>> kept_;  // by path, oldest first
  std::multimap<undo::Checksum, const Step*> written_;
  std::map<std::string, undo::AuthorshipLog> authorship_;
  std::set<undo::Stamp>
      replacements_;  // and what commands have made of them: nothing in these is the person's
  std::map<std::string_view, bool> binaries_;
  std::vector<Found> found_;
  std::vector<OldVersion> versions_;
};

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
                                 const undo::Span& span, const undo::NetChange& change,
                                 const std::set<std::string>& approved) {
  std::vector<LostFile> lost;
  const StepsByPath undos = results_of_undos(history);
  add_marked_losses(span, undos, lost);
  OverwriteFinder{project, history, approved}.add(span, undos, lost);
  add_repositories(span, change, project.context().places.workspace, lost);
  add_unignored_output(project, span, change, lost);
  return lost;
}

}  // namespace gatesh::report
