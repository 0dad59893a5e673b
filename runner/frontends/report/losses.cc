#include "runner/frontends/report/losses.h"

#include "base/paths.h"
#include "runner/frontends/undo/history.h"

namespace gatesh::report {
namespace {

constexpr size_t kMostLostPaths = 4;

Loss loss_of_paths(Loss::Fate fate, uint64_t count, Strings paths) {
  std::ranges::stable_partition(paths, [](const std::string& path) { return !path.starts_with(".git/"); });
  paths.resize(std::min(paths.size(), kMostLostPaths));
  return {fate, count, std::move(paths)};
}

}  // namespace

std::optional<Loss> Losses::of(const AuditRecord& record) {
  if (record.verdict != Decision::allow) return std::nullopt;
  if (workspaces_.insert(record.workspace).second) read_index(record.workspace);
  if (const auto found = by_id_.find(record.id); found != by_id_.end()) return found->second;
  if (record.destroyed_count == 0) return std::nullopt;
  return loss_of_paths(Loss::Fate::gone, record.destroyed_count, record.destroyed);
}

void Losses::read_index(const std::string& workspace) {
  const auto history = undo::History::read({.state = state_, .workspace = workspace}, {});
  for (const undo::PastEntry& entry : history.entries) {
    std::set<std::string> paths;
    bool has_copies = false;
    bool has_gaps = false;
    for (const undo::Step& step : entry.steps) {
      if (!step.destroys()) continue;
      paths.emplace(relative_to(step.path, workspace));
      (step.kind == undo::Step::Kind::not_kept ? has_gaps : has_copies) = true;
    }
    const Loss::Fate fate = entry.is_undone ? Loss::Fate::undone
                            : !has_copies   ? Loss::Fate::gone
                            : has_gaps      ? Loss::Fate::partly_kept
                                            : Loss::Fate::kept;
    if (!paths.empty())
      by_id_[entry.heading.id] = loss_of_paths(fate, paths.size(), {paths.begin(), paths.end()});
  }
}

}  // namespace gatesh::report
