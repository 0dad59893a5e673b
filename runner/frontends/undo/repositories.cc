#include "runner/frontends/undo/repositories.h"

#include <set>

#include "base/paths.h"
#include "runner/frontends/undo/refs.h"

namespace gatesh::undo {
namespace {

Result<IndexEntries> entries_of(const ConfinedGit& git, const Version& index) {
  return index ? git.read_index(std::bind_front(&Version::write_to, &index)) : IndexEntries{};
}

constexpr std::string_view kReflogMessage = "gatesh undo";

Version index_before(const GitMove& move) {
  return move.before ? Version::before(*move.entry, *move.before) : Version{};
}

bool is_left_by(const GitMove& move, const Version& index) {
  return move.after ? index.is_like(move.after->mode, move.after->stamp)
                    : index.stamp.modified <= move.entry->horizon;
}

Strings paths_that_differ(const IndexEntries& one, const IndexEntries& other) {
  Strings paths;
  for (const auto& [path, lines] : one)
    if (const auto found = other.find(path); found == other.end() || found->second != lines)
      paths.push_back(path);
  for (const auto& [path, lines] : other)
    if (!one.contains(path)) paths.push_back(path);
  return paths;
}

Strings lines_for(const IndexEntries& entries, const std::string& path) {
  const auto found = entries.find(path);
  return found == entries.end() ? Strings{} : found->second;
}

struct IndexPlan {
  // The file as it was, while nobody else has written it; from there on, entry by entry.
  Version file;
  std::optional<IndexEntries> entries;
  std::set<std::string> left;
  bool has_gap = false;  // nothing says how some command left it
};

Result<IndexPlan> plan_index(const Version& present, const std::vector<GitMove>& moves,
                             const ConfinedGit& git, bool is_forced) {
  IndexPlan plan{present};
  for (auto move = moves.begin(); move != moves.end();) {
    // A run of moves with nobody else's in between counts as one.
    const GitMove& last = *move;
    Version before = index_before(last);
    for (++move;
         move != moves.end() && (last.after || is_left_by(last, plan.file)) && is_left_by(*move, before);
         ++move)
      before = index_before(*move);
    if (is_forced || (!plan.entries && is_left_by(last, plan.file))) {
      plan.file = before;
      continue;
    }
    if (!plan.entries) {
      TRY_ASSIGN(plan.entries, entries_of(git, plan.file));
    }
    plan.has_gap |= !last.after;
    if (!last.after) continue;
    TRY_ASSIGN(const IndexEntries older, entries_of(git, before));
    TRY_ASSIGN(const IndexEntries newer, entries_of(git, Version::before(*last.entry, *last.after)));
    for (const std::string& path : paths_that_differ(older, newer)) {
      const Strings lines = lines_for(*plan.entries, path);
      if (lines != lines_for(newer, path) && lines != lines_for(older, path)) {
        plan.left.insert(path);
        continue;
      }
      plan.left.erase(path);
      plan.entries->erase(path);
      if (older.contains(path)) plan.entries->emplace(path, older.at(path));
    }
  }
  return plan;
}

class RepositoryRestorer {
 public:
  RepositoryRestorer(const std::string& folder, const std::string& program, const Store& store,
                     Restorer& restorer, const PlanOptions& options)
      : folder_{folder}, git_{program, folder, store}, restorer_{restorer}, options_{options} {}

  void report(Change::Kind kind, const std::string& title, std::string detail) {
    const std::string_view place =
        relative_to(file_name(folder_) == ".git" ? parent_path(folder_) : folder_, options_.workspace);
    const bool is_own = place == "." || folder_ == options_.git_folder;
    restorer_.report(
        {kind, is_own ? title : concat(title, " in ", place), std::move(detail), Area::git, true});
  }

  void move_refs(const Refs& present, const RefPlan& plan) {
    std::vector<RefChange> changes = ref_changes(present, plan.target);
    if (!changes.empty() || present.stashes != plan.target.stashes) restorer_.keep_refs(folder_);
    std::erase_if(changes, [](const RefChange& change) { return change.name == kStashRef; });
    // `a/b` has to go before there can be an `a`.
    const auto staying =
        std::ranges::stable_partition(changes, [](const RefChange& one) { return one.after.empty(); });
    const auto symbolic = std::ranges::stable_partition(staying, [](const RefChange& one) {
      return !one.after.starts_with(kSymbolicRefMark) && one.name != "HEAD";
    });
    move_together({changes.begin(), staying.begin()});
    move_together({staying.begin(), symbolic.begin()});
    for (const RefChange& change : symbolic) move_together({&change, 1});
    if (const Status done = restack(present.stashes, plan.target.stashes); !done)
      report(Change::Kind::failed, "stash", done.error().text());
    for (const auto& [name, why] : plan.left) report(Change::Kind::left, ref_title(name), why);
  }

  Status restore_index(const std::vector<GitMove>& moves, bool has_head_moved_on) {
    const std::string path = folder_ + "/index";
    const Version present = Version::of(look_at(path));
    TRY_ASSIGN(const IndexPlan plan, plan_index(present, moves, git_, options_.is_forced));
    const Result<IndexEntries> now = entries_of(git_, present);
    const Result<IndexEntries> then = plan.entries ? *plan.entries : entries_of(git_, plan.file);
    const bool is_same = now && then && *now == *then;
    // Its old state would read as changes that are staged, and the next commit would revert the later ones.
    if (has_head_moved_on && !is_same) {
      report(Change::Kind::left, "the index", "it goes with HEAD, which has moved since");
      return {};
    }
    if (plan.has_gap)
      report(Change::Kind::left, "the index",
             "a command was killed, and what it staged cannot be told from later work");
    else if (!plan.left.empty())
      report(Change::Kind::left, "the index",
             concat("somebody else has staged ", *plan.left.begin(),
                    plan.left.size() > 1 ? concat(" and ", plan.left.size() - 1, " more") : "", " since"));
    if (!plan.entries) {
      if (plan.file.is_on_disk() || has_head_moved_on || !restorer_.put(path, plan.file, path)) return {};
    } else if (!is_same) {
      if (!now) return now.error();
      std::string lines;
      for (const std::string& file : paths_that_differ(*now, *then)) {
        for (const std::string& line : lines_for(*now, file))
          lines += concat("0", line.substr(line.find(' ')), '\0');
        for (const std::string& line : lines_for(*then, file)) lines += line + '\0';
      }
      TRY(restorer_.keep_file(path));
      TRY(git_.change({"update-index", "-z", "--index-info"}, std::move(lines)));
    }
    if (!is_same) report(Change::Kind::restored, "the index", "");
    return {};
  }

 private:
  Status move_at_once(std::span<const RefChange> changes) const {
    const std::string message{kReflogMessage};
    if (const RefChange& first = changes.front(); first.after.starts_with(kSymbolicRefMark)) {
      TRY(git_.change(
          {"symbolic-ref", "-m", message, first.name, first.after.substr(kSymbolicRefMark.size())}));
      return {};
    }
    std::string lines;
    for (const auto& [name, before, after, unused] : changes) {
      // With its present value, so that git refuses if somebody has just moved it.
      const std::string expected = before.starts_with(kSymbolicRefMark) ? "" : before;
      lines += after.empty()    ? concat("delete ", name, '\0', expected, '\0')
               : before.empty() ? concat("create ", name, '\0', after, '\0')
                                : concat("update ", name, '\0', after, '\0', expected, '\0');
    }
    TRY(git_.change({"update-ref", "-m", message, "--no-deref", "-z", "--stdin"}, std::move(lines)));
    return {};
  }

  void move_together(std::span<const RefChange> changes) {
    const Status done = changes.empty() ? Status{} : move_at_once(changes);
    for (const RefChange& change : changes) {
      const std::string title = ref_title(change.name);
      if (!done && changes.size() > 1)
        move_together({&change, 1});
      else if (!done)
        report(Change::Kind::failed, title,
               concat(done.error().text(), "; before, it was at ", short_value(change.after)));
      else if (change.after.empty())
        report(Change::Kind::taken_away, title, "which was at " + short_value(change.before));
      else if (change.before.empty())
        report(Change::Kind::restored, title, "at " + short_value(change.after));
      else
        report(Change::Kind::moved_back, title,
               concat("from ", short_value(change.before), " to ", short_value(change.after)));
    }
  }

  // git can only push onto the list. So the new top goes on first, and the old one is dropped from under it.
  Status restack(const std::vector<Stash>& present, const std::vector<Stash>& target) {
    const std::string ref{kStashRef};
    size_t staying = 0;
    std::vector<size_t> dropped;
    for (size_t at = 0; at < present.size(); ++at) {
      if (staying < target.size() && present[at] == target[staying])
        ++staying;
      else
        dropped.push_back(at);
    }
    size_t count = present.size();
    for (const Stash& stash : std::span{target}.subspan(staying)) {
      TRY(git_.change({"update-ref", "--create-reflog", "-m", stash.message.empty() ? "stash" : stash.message,
                       ref, stash.commit}));
      ++count;
      if (!has(present, stash)) report(Change::Kind::restored, "stash", stash.message);
    }
    for (const size_t at : dropped) {
      TRY(git_.change(target.empty() && at == dropped.back()
                          ? Strings{"update-ref", "-d", ref}
                          : Strings{"reflog", "delete", "--updateref", "--rewrite",
                                    concat(ref, "@{", count - 1 - at, '}')}));
      if (!has(target, present[at]))
        report(Change::Kind::taken_away, "stash",
               concat(short_value(present[at].commit), ' ', present[at].message));
    }
    return {};
  }

  const std::string& folder_;
  ConfinedGit git_;
  Restorer& restorer_;
  const PlanOptions& options_;
};

}  // namespace

void restore_repositories(Plan& plan, const PlanOptions& options, const std::string& git, const Store& store,
                          Restorer& restorer) {
  std::vector<std::pair<std::string, const Node*>> repositories;
  std::set<const PastEntry*> unfinished;
  plan.tree.visit([&](const std::string& path, const Node& node) {
    if (!node.then.why_left.empty()) unfinished.insert(node.then.left_by);
    if (!node.then.ref_moves.empty() || !node.then.index_moves.empty())
      repositories.emplace_back(path, &node);
  });
  RefReader reader;
  // By the folder that holds them. A linked worktree comes after the repository whose branches it shares.
  std::set<std::pair<std::string_view, std::string>> left;
  for (const auto& [folder, node] : repositories) {
    RepositoryRestorer repository{folder, git, store, restorer, options};
    const auto present = reader.read_present(store, folder);
    const Result<RefPlan> refs =
        present ? plan_refs(**present, node->then.ref_moves, reader, options.is_forced, unfinished)
                : present.error();
    if (!refs) {
      repository.report(Change::Kind::failed, "git's refs", refs.error().text());
      continue;
    }
    repository.move_refs(**present, *refs);
    for (const auto& [name, why] : refs->left) left.emplace(folder, concat(kSymbolicRefMark, name));
    const std::string head = refs->target.value_of("HEAD");
    const bool has_moved_on = refs->left.contains("HEAD") || left.contains({folder, head}) ||
                              left.contains({parent_path(parent_path(folder)), head});
    if (node->then.index_moves.empty()) continue;
    if (const Status done = repository.restore_index(node->then.index_moves, has_moved_on); !done)
      repository.report(Change::Kind::failed, "the index", done.error().text());
  }
}

Result<Strings> staged_by(const std::vector<GitMove>& moves, const ConfinedGit& git,
                          const std::string& git_folder) {
  if (moves.empty()) return Strings{};
  const GitMove& last = moves.front();
  TRY_ASSIGN(const IndexEntries older, entries_of(git, index_before(moves.back())));
  TRY_ASSIGN(const IndexEntries newer,
             entries_of(git, last.after ? Version::before(*last.entry, *last.after)
                                        : Version::of(look_at(git_folder + "/index"))));
  return paths_that_differ(older, newer);
}

}  // namespace gatesh::undo
