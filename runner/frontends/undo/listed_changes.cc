#include "runner/frontends/undo/listed_changes.h"

#include "base/paths.h"
#include "runner/frontends/undo/patch.h"
#include "runner/frontends/undo/repositories.h"
#include "sandbox/undo/git_paths.h"
#include "sandbox/undo/scope.h"

namespace gatesh::undo {
namespace {

class ChangeLister {
 public:
  ChangeLister(const PastEntry& entry, const Project& project, RefReader& reader)
      : entry_{entry}, project_{project}, reader_{reader} {
    for (const Step& step : entry.steps)
      if (step.kind == Step::Kind::result) results_[step.path] = &step;
  }

  std::vector<ListedChange> read(bool asks_git) && {
    std::set<std::string_view> only_read;
    for (const auto& [path, is_written] : databases_opened_by(entry_))
      if (!is_written && results_.contains(concat(path, "-wal"))) only_read.insert(path);
    for (const Step& step : entry_.steps) {
      if (step.area == Area::git)
        note_git_step(step, asks_git);
      else if (step.area == Area::rebuildable)
        note_output(step);
      else if (!step.keeps() || !only_read.contains(database_of(step.path)))
        note_file(step);
    }
    for (const auto& [path, output] : outputs_) {
      const auto& [what, files] = output;
      files_.push_back({what, project_.shown(std::string{path}), files > 1 ? concat(files, " files") : "",
                        false, what == "deleted"});
    }
    files_.insert(files_.end(), refs_.begin(), refs_.end());
    return std::move(files_);
  }

 private:
  [[nodiscard]] bool is_gone(std::string_view path, bool by_default) const {
    const auto result = results_.find(path);
    return result == results_.end() ? by_default : result->second->mode == 0;
  }

  [[nodiscard]] bool is_folder_afterwards(std::string_view path) const {
    const auto result = results_.find(path);
    return result != results_.end() && S_ISDIR(result->second->mode);
  }

  void note_file(const Step& step, bool may_be_loss = true) {
    using enum Step::Kind;
    ListedChange change{.path = project_.shown(step.path), .is_loss = may_be_loss && step.kind != made};
    // git removes a file or folder, and makes the same again.
    const bool is_remade =
        step.keeps() && (step.is_harmless || (S_ISDIR(step.mode) && is_folder_afterwards(step.path)));
    if (is_remade) seen_.insert(step.path);
    if (is_remade || (step.is_harmless && step.moves())) return;
    if (step.moves()) {
      change.what = "moved";
      change.detail = "to " + project_.shown(step.detail);
    } else if (step.kind == mode) {
      change.what = "mode";
      change.detail = concat(octal(step.mode & 07777), " to ", octal(step.new_mode & 07777));
    } else if (step.kind == not_kept) {
      change.what = "not kept";
      change.detail = step.detail;
    } else if (step.kind == made) {
      if (is_gone(step.path, (entry_.version > 1 && entry_.ended != 0) || !entry_info(step.path)) ||
          !seen_.insert(step.path).second)
        return;
      change.what = "made";
    } else if (step.keeps() || step.kind == appended) {
      if (!seen_.insert(step.path).second) return;
      change.what = is_gone(step.path, step.kind == removed) ? "deleted"
                    : step.kind == appended                  ? "appended"
                                                             : "overwritten";
      if (step.keeps() && !Version::before(entry_, step).is_kept()) change.detail = "no longer kept";
    } else {
      return;
    }
    files_.push_back(std::move(change));
  }

  void note_output(const Step& step) {
    if (step.kind == Step::Kind::result || step.kind == Step::Kind::folder || step.is_harmless) return;
    const std::string_view part = rebuildable_part(step.path, project_.context().places.workspace);
    const std::string_view top = part.empty() ? parent_path(step.path) : part;
    auto& [what, files] = outputs_.try_emplace(top, "changed", 0).first->second;
    if (step.path == top && step.kind == Step::Kind::made && what == "changed") what = "made";
    if (step.path == top && (step.kind == Step::Kind::removed || step.moves()) && is_gone(top, true))
      what = "deleted";
    const bool is_passing = step.kind == Step::Kind::made && is_gone(step.path, true);
    if (!S_ISDIR(step.mode) && !is_folder_afterwards(step.path) && !is_passing &&
        seen_.insert(step.path).second)
      ++files;
  }

  void note_git_step(const Step& step, bool asks_git) {
    const auto& folders = project_.context().places.git;
    const auto git = GitPath::of(step.path, folders ? folders->common : "");
    if (!git) return;
    if (step.kind == Step::Kind::refs_before) before_[step.path] = &step;
    if (step.kind == Step::Kind::refs_after && before_.contains(step.path))
      note_refs(*before_[step.path], step);
    const bool is_whole = git->inner.empty() &&
                          (step.kind == Step::Kind::removed || step.moves() || step.kind == Step::Kind::made);
    const bool is_setting = is_one_of(git->inner, {"config", "info/exclude"}) ||
                            (git->inner.starts_with("hooks/") && !git->inner.ends_with(".sample"));
    const bool is_damage =
        step.kind == Step::Kind::mode ? git->inner.empty() || git->role == GitPath::Role::refs
        : entry_.version == 1         ? step.destroys()
                              : makes_or_breaks_repository(step, *git) && step.kind != Step::Kind::made;
    if (is_whole || is_damage || (is_setting && step.kind != Step::Kind::mode))
      note_file(step, !is_setting || step.kind == Step::Kind::removed);
    // The first format knows a commit only by the file of its branch.
    else if (entry_.version == 1 && git->role == GitPath::Role::refs && step.keeps())
      note_file(step, false);
    if (git->role != GitPath::Role::index || (!step.keeps() && step.kind != Step::Kind::made)) return;
    if (is_gone(step.path, step.kind == Step::Kind::removed)) return note_file(step);
    const auto after = results_.find(step.path);
    if (!asks_git || after == results_.end()) return;
    const std::string folder{git->folder};
    const Strings staged = staged_by({{&entry_, step.keeps() ? &step : nullptr, after->second}},
                                     {project_.git(), folder, entry_.store}, folder)
                               .value_or({});
    if (!staged.empty())
      refs_.push_back({"staged", "the index",
                       staged.size() == 1 ? staged.front() : concat(staged.size(), " paths"), true});
  }

  void note_refs(const Step& first, const Step& last) {
    const auto before = reader_.read(entry_.store, first.detail);
    const auto after = reader_.read(entry_.store, last.detail);
    if (!before || !after) return;
    for (const RefChange& change : ref_changes(**before, **after)) {
      const bool is_dropped = change.after.empty();
      refs_.push_back({is_dropped              ? "dropped"
                       : change.before.empty() ? "made"
                                               : "moved",
                       ref_title(change.name),
                       change.name == kStashRef ? change.message
                       : is_dropped             ? "from " + short_value(change.before)
                       : change.before.empty()
                           ? "at " + short_value(change.after)
                           : concat("from ", short_value(change.before), " to ", short_value(change.after)),
                       true, is_dropped && !change.name.starts_with("refs/remotes/")});
    }
  }

  const PastEntry& entry_;
  const Project& project_;
  RefReader& reader_;
  std::map<std::string_view, const Step*> results_;
  std::map<std::string_view, const Step*> before_;
  std::set<std::string_view> seen_;
  std::map<std::string_view, std::pair<std::string_view, size_t>> outputs_;
  std::vector<ListedChange> files_;
  std::vector<ListedChange> refs_;
};

}  // namespace

std::map<std::string_view, bool> databases_opened_by(const PastEntry& entry) {
  std::map<std::string_view, const Step*> opened;
  std::map<std::string_view, bool> databases;
  for (const Step& step : entry.steps)
    if (step.detail == Step::kInPlace || step.kind == Step::Kind::not_kept) {
      opened.try_emplace(step.path, &step);
      if (step.area == Area::working && step.has_contents() && database_of(step.path) == step.path)
        databases.emplace(step.path, false);
    }
  std::set<std::string_view> unsettled;
  for (const auto& [path, is_written] : databases) unsettled.insert(path);
  for (const Step& left : entry.steps) {
    const auto database = databases.find(database_of(left.path));
    if (left.kind != Step::Kind::result || database == databases.end() || left.path.ends_with("-shm"))
      continue;
    unsettled.erase(left.path);
    const auto old = opened.find(left.path);
    if (old == opened.end())
      database->second |= left.detail == Step::kWritten && left.stamp.size > 0;
    else if (!old->second->is_harmless)
      database->second |=
          left.stamp != old->second->stamp ||
          (left.checksum != 0 && old->second->checksum != 0 && left.checksum != old->second->checksum);
  }
  for (const std::string_view path : unsettled) databases[path] = true;
  return databases;
}

std::vector<ListedChange> list_changes(const PastEntry& entry, const Project& project, RefReader& reader,
                                       bool asks_git) {
  return ChangeLister{entry, project, reader}.read(asks_git);
}

}  // namespace gatesh::undo
