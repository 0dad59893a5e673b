#include "runner/frontends/report/git_work.h"

#include "base/secrets/secrets.h"
#include "runner/frontends/report/words.h"
#include "runner/records/history/confined_git.h"

namespace gatesh::report {
namespace {

using undo::PastEntry;
using undo::RefChange;
using undo::Refs;
using Ids = std::set<std::string>;

constexpr std::string_view kRemoteRefs = "refs/remotes/";
constexpr int64_t kNanosecondsInASecond = 1'000'000'000;

// What one command did to one repository's refs.
struct RefMove {
  const PastEntry* entry = nullptr;
  const Refs* before = nullptr;
  const Refs* after = nullptr;
};

bool is_commit_id(std::string_view value) {
  return !value.empty() && value.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

Strings tips_of(const Refs& refs, std::string_view prefix = "") {
  Strings tips;
  for (const auto& [name, ref] : refs.by_name)
    if (name.starts_with(prefix) && is_commit_id(ref.value)) tips.push_back(ref.value);
  return tips;
}

class RepositoryReader {
 public:
  RepositoryReader(const undo::Project& project, const std::string& folder, std::vector<RefMove> moves,
                   undo::RefReader& refs, GitWork& work)
      : folder_{folder},
        moves_{std::move(moves)},
        refs_{refs},
        work_{work},
        git_{project.git(), folder, moves_.back().entry->store} {}

  Status read() {
    TRY_ASSIGN(present_, refs_.read_present(moves_.back().entry->store, folder_));
    Ids tips;
    for (const RefMove& move : moves_)
      for (const Refs* refs : {move.before, move.after, present_})
        for (std::string& tip : tips_of(*refs)) tips.insert(std::move(tip));
    TRY_ASSIGN(graph_, log({tips.begin(), tips.end()}, tips_of(*moves_.front().before)));
    TRY(read_remote_reflogs());
    reach(tips_of(*present_), alive_);
    reach(tips_of(*present_, kRemoteRefs), pushed_);
    for (const RefMove& move : moves_) TRY(read_move(move));
    return {};
  }

 private:
  struct Node {
    Strings parents;
    std::string authored;  // when and by whom, which amending and rebasing keep
    std::string subject;
    size_t newness = 0;  // zero for the latest
  };
  using Graph = std::map<std::string, Node>;
  struct RemoteUpdate {
    std::string ref;
    std::string commit;
    int64_t time = 0;
    bool is_push = false;
  };

  Result<Graph> log(const Strings& tips, const Strings& without) const {
    Graph graph;
    if (tips.empty()) return graph;
    std::string input = join(tips, "\n") + '\n';
    for (const std::string& tip : without) input += concat('^', tip, '\n');
    TRY_ASSIGN(const std::string text,
               git_.ask({"log", "--no-show-signature", "--ignore-missing", "--topo-order", "-z",
                         "--format=%H %P%n%at %ae%n>%s", "--stdin"},
                        std::move(input)));
    for (const std::string_view commit : split(text, '\0')) {
      const auto lines = split(commit, '\n');
      if (lines.size() != 3) continue;
      const auto ids = split(lines[0], ' ');
      graph.try_emplace(std::string{ids.at(0)}, Node{{ids.begin() + 1, ids.end()},
                                                     std::string{lines[1]},
                                                     std::string{lines[2].substr(1)},
                                                     graph.size()});
    }
    return graph;
  }

  // Only they tell a push from a fetch.
  Status read_remote_reflogs() {
    if (tips_of(*present_, kRemoteRefs).empty()) return {};
    TRY_ASSIGN(const std::string text,
               git_.ask({"log", "--no-show-signature", "--walk-reflogs", "--date=unix", "--format=%H %gD %gs",
                         "--glob=refs/remotes/*"}));
    for (const std::string_view line : split(text, '\n')) {
      const auto words = split(line, ' ');
      const size_t mark = words.size() < 2 ? std::string_view::npos : words[1].rfind("@{");
      if (mark == std::string_view::npos) continue;
      updates_.push_back({std::string{words[1].substr(0, mark)}, std::string{words[0]},
                          std::strtoll(std::string{words[1].substr(mark + 2)}.c_str(), nullptr, 10),
                          line.ends_with(" update by push")});
    }
    return {};
  }

  // Adds what the tips lead to within the graph, and returns what was not there yet.
  Strings reach(Strings tips, Ids& known) const {
    Strings found;
    while (!tips.empty()) {
      const auto node = graph_.find(tips.back());
      tips.pop_back();
      if (node == graph_.end() || !known.insert(node->first).second) continue;
      found.push_back(node->first);
      tips.insert(tips.end(), node->second.parents.begin(), node->second.parents.end());
    }
    return found;
  }

  Status read_move(const RefMove& move) {
    reach(tips_of(*move.before), seen_);
    const std::vector<RefChange> changes = ref_changes(*move.before, *move.after);
    for (const RefChange& change : changes)
      if (change.name.starts_with(kRemoteRefs)) TRY(read_remote_change(move, change));
    for (const RefChange& change : changes) {
      if (change.name.starts_with(kRemoteRefs) || move.entry->heading.is_undo) continue;
      if (change.name == "HEAD" || change.name.starts_with("refs/heads/")) note_commits(move, change);
      if (!move.entry->is_undone) TRY(note_dropped(move, change));
    }
    return {};
  }

  Status read_remote_change(const RefMove& move, const RefChange& change) {
    Strings had = tips_of(*move.before, kRemoteRefs);
    Strings branch_had;
    if (is_commit_id(change.before)) branch_had.push_back(change.before);
    bool is_push = false;
    for (const RemoteUpdate& update : updates_) {
      if (update.ref != change.name || update.time > move.entry->horizon / kNanosecondsInASecond) continue;
      is_push |= update.is_push && update.commit == change.after;
      if (!update.is_push && update.time >= move.entry->started / kNanosecondsInASecond - 1)
        branch_had.push_back(update.commit);
    }
    had.insert(had.end(), branch_had.begin(), branch_had.end());
    // What was fetched is somebody else's.
    reach(is_push ? had : Strings{change.after}, seen_);
    if (!is_push) return {};
    // A branch gains commits even if another of the remote's had them. A new one starts from those others.
    TRY_ASSIGN(const Graph sent, log({change.after}, branch_had.empty() ? had : branch_had));
    work_.pushes.push_back({move.entry, change.name.substr(kRemoteRefs.size()), sent.size()});
    return {};
  }

  // Where the branch was before the span, or failing that HEAD.
  [[nodiscard]] std::string start_of(const std::string& name) const {
    const Refs& refs = *moves_.front().before;
    const std::string value = refs.value_of(refs.by_name.contains(name) ? name : "HEAD");
    return value.starts_with(undo::kSymbolicRefMark)
               ? refs.value_of(value.substr(undo::kSymbolicRefMark.size()))
               : value;
  }

  void note_commits(const RefMove& move, const RefChange& change) {
    Strings made = reach({change.after}, seen_);
    std::ranges::sort(made, std::greater{}, [this](const std::string& id) { return graph_.at(id).newness; });
    for (const std::string& id : made)
      if (alive_.contains(id))
        work_.commits.push_back({move.entry, id, mask_secrets(graph_.at(id).subject),
                                 change.name.substr(change.name == "HEAD" ? 0 : sizeof "refs/heads/" - 1),
                                 pushed_.contains(id), start_of(change.name)});
  }

  Status note_dropped(const RefMove& move, const RefChange& change) {
    if (!is_commit_id(change.before)) return {};
    if (change.name == undo::kStashRef) {
      const undo::Stash stash{change.before};
      // One that was popped lives on in the files.
      const bool is_popped = std::ranges::any_of(move.entry->steps, [](const undo::Step& step) {
        return step.area == undo::Area::working && step.kind == undo::Step::Kind::result;
      });
      if (has(moves_.front().before->stashes, stash) && !has(present_->stashes, stash) && !is_popped)
        work_.dropped.push_back({move.entry, concat("stash (", mask_secrets(change.message), ')')});
      return {};
    }
    // Most moves only add commits.
    const auto next = graph_.find(change.after);
    if (alive_.contains(change.before) || (next != graph_.end() && has(next->second.parents, change.before)))
      return {};
    TRY_ASSIGN(const Graph orphans, log({change.before}, tips_of(*present_)));
    Ids rewritten;
    for (const std::string& id : alive_) rewritten.insert(graph_.at(id).authored);
    const auto count = std::ranges::count_if(orphans, [&](const auto& orphan) {
      return !graph_.contains(orphan.first) && !rewritten.contains(orphan.second.authored) &&
             told_.insert(orphan.first).second;
    });
    if (count > 0)
      work_.dropped.push_back(
          {move.entry, concat(counted(count, "commit"), " of ", undo::ref_title(change.name))});
    return {};
  }

  const std::string& folder_;
  const std::vector<RefMove> moves_;
  undo::RefReader& refs_;
  GitWork& work_;
  const undo::ConfinedGit git_;
  const Refs* present_ = nullptr;
  Graph graph_;  // what no ref led to before the span
  std::vector<RemoteUpdate> updates_;
  Ids alive_;
  Ids pushed_;
  Ids seen_;  // so far, as the moves are gone through
  Ids told_;
};

}  // namespace

GitWork GitWork::of(const undo::Project& project, const undo::Span& span) {
  undo::RefReader refs;
  std::map<std::string, std::vector<RefMove>> by_folder;
  for (const PastEntry* entry : span.entries) {
    std::map<std::string_view, const Refs*> before;
    for (const undo::Step& step : entry->steps) {
      if (step.kind == undo::Step::Kind::refs_before)
        before[step.path] = refs.read(entry->store, step.detail).value_or(nullptr);
      if (step.kind != undo::Step::Kind::refs_after || !before[step.path]) continue;
      if (const auto after = refs.read(entry->store, step.detail))
        by_folder[step.path].push_back({entry, before[step.path], *after});
    }
  }
  GitWork work;
  for (auto& [folder, moves] : by_folder) {
    // A repository that is gone is in the net change.
    if (!entry_info(folder + "/HEAD")) continue;
    if (const Status read = RepositoryReader{project, folder, std::move(moves), refs, work}.read(); !read)
      work.failures.push_back(concat(project.shown(folder), " could not be read: ", read.error().cause, '.'));
  }
  std::ranges::stable_sort(work.commits, {}, [](const Commit& commit) { return commit.entry->started; });
  return work;
}

}  // namespace gatesh::report
