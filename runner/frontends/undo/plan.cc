#include "runner/frontends/undo/plan.h"

#include <array>
#include <ranges>
#include <set>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/undo/git_paths.h"

namespace gatesh::undo {
namespace {

using Kind = Step::Kind;
using Role = GitPath::Role;

constexpr std::string_view kChangedSince = "somebody else has changed it since";

struct Event {
  int64_t time;
  const PastEntry* entry;
  const Step* step;
};

bool changes_contents(const Step& step) {
  return step.keeps() || step.kind == Kind::made || step.kind == Kind::appended ||
         step.kind == Kind::not_kept;
}

// Follows the wanted paths through moves, and adds the folders above them.
void keep_those_on(Strings wanted, std::vector<Event>& events) {
  for (const std::string& path : Strings{wanted}) {
    add_once(wanted, database_of(path));
    for (const std::string_view ending : kJournalEndings) add_once(wanted, concat(database_of(path), ending));
  }
  for (const auto& [time, entry, step] : events | std::views::reverse)
    if (step->moves() && is_within_any(step->detail, wanted)) add_once(wanted, step->path);
  for (const auto& [time, entry, step] : events)
    if (step->moves() && is_within_any(step->path, wanted)) add_once(wanted, step->detail);
  std::erase_if(events, [&wanted](const Event& event) {
    const Step& step = *event.step;
    const bool is_folder_above =
        S_ISDIR(step.mode) && (step.kind == Kind::folder || step.kind == Kind::removed) &&
        std::ranges::any_of(wanted, [&step](const std::string& path) { return is_within(path, step.path); });
    return !is_folder_above && !is_within_any(step.path, wanted);
  });
}

// In the order that they happened, since commands overlap.
std::vector<Event> events_of(const Span& span) {
  std::vector<Event> events;
  for (const PastEntry* entry : span.entries) {
    int64_t latest = 0;
    for (const Step& step : entry->steps) {
      // The rest are in their journal's order, even if the clock was set back.
      const bool has_own_time = step.kind == Kind::result || step.kind == Kind::refs_after ||
                                (step.kind == Kind::not_kept && step.is_harmless);
      if (!has_own_time) latest = std::max(latest, step.time);
      if (const int64_t time = has_own_time ? step.time : latest; time >= span.since)
        events.push_back({time, entry, &step});
    }
  }
  std::ranges::stable_sort(events, {}, &Event::time);
  if (!span.paths.empty()) keep_those_on(span.paths, events);
  return events;
}

// What the walks share.
struct Findings {
  std::vector<Event> events;
  // By path: git folders whose files count as files, in entries that started from then on.
  std::map<std::string, int64_t, std::less<>> whole_repositories;
  std::set<std::string, std::less<>> databases;
  bool has_shared_files = false;
  // By group: entries that started by then are not taken back.
  std::map<std::string, int64_t, std::less<>> held_back;
  std::set<std::string, std::less<>> databases_not_all_kept;

  Findings(const Span& span, const PlanOptions& options) : events{events_of(span)} {
    for (const auto& [time, entry, step] : events) {
      if (database_of(step->path) != step->path && step->area != Area::git)
        databases.emplace(database_of(step->path));
      has_shared_files |= S_ISREG(step->mode) && step->names > 1 && step->area == Area::working &&
                          (step->kind == Kind::mode || step->detail == Step::kInPlace);
      if (const auto git = GitPath::of(step->path, options.git_folder);
          git && makes_or_breaks_repository(*step, *git))
        whole_repositories.try_emplace(std::string{git->folder}, entry->started);
    }
  }
};

class Walk {
 public:
  Walk(Findings& findings, Tree& tree, const PlanOptions& options)
      : findings_{findings}, tree_{tree}, options_{options} {}

  // False if more has had to be held back, and the walk has to be done again.
  bool run() {
    if (findings_.has_shared_files && !options_.workspace.empty())
      find_shared_files(tree_.at(options_.workspace));
    for (const Event& event : findings_.events | std::views::reverse) {
      entry_ = event.entry;
      step_ = event.step;
      if (sort_out()) take_back();
    }
    if (!findings_.databases.empty()) check_databases();
    return is_final_;
  }

 private:
  // Sets the step's group. False if it is not to be taken back as a change to a file.
  bool sort_out() {
    const Step& step = *step_;
    group_ = step.area != Area::git && findings_.databases.contains(database_of(step.path))
                 ? database_of(step.path)
                 : "";
    is_quiet_ = !group_.empty() && step.path.ends_with("-shm");
    const auto git = GitPath::of(step.path, options_.git_folder);
    is_refreshed_ = false;
    if (!git) return true;
    const bool is_of_refs = step.kind == Kind::refs_before || step.kind == Kind::refs_after;
    for (const auto& [folder, since] : findings_.whole_repositories)
      if (is_within(step.path, folder) && entry_->started >= since) {
        group_ = folder;
        // Even `git status` rewrites these. Work that is staged shows in the objects too.
        is_refreshed_ = git->role == Role::index || git->role == Role::scratch;
        return !is_of_refs;
      }
    if (step.area != Area::git || step.kind == Kind::mode || step.kind == Kind::folder) return true;
    if (is_of_refs) return note_git_move(tree_.at(step.path).then.ref_moves);
    // Such as a folder of worktrees, or a whole repository that is moved.
    if (git->inner.empty() || (step.moves() && git->role == Role::index)) return true;
    const bool is_remote = !contains(step.path, "/.git/") && !is_within(step.path, options_.git_folder);
    const bool is_old_format = entry_->version == 1;
    switch (git->role) {
      case Role::ordinary: return !is_remote;
      // Later commits may rest on objects, and a spare one does no harm.
      case Role::object: return step.kind == Kind::removed && !tree_.at(step.path).then.version;
      case Role::reflog:
        return is_old_format && step.kind == Kind::removed && !tree_.at(step.path).then.version;
      case Role::scratch: is_quiet_ = true; return !is_remote && !git->inner.starts_with("objects/");
      case Role::refs: group_ = git->folder; return is_old_format;
      case Role::index:
        is_quiet_ = is_old_format;
        group_ = git->folder;
        return is_old_format || note_git_move(tree_.at(git->folder).then.index_moves);
    }
    return false;
  }

  // Going backwards, a move's `after` comes first.
  bool note_git_move(std::vector<GitMove>& moves) {
    if (step_->kind == Kind::refs_after || step_->kind == Kind::result) {
      afters_[{entry_, step_->path}] = step_;
    } else if (step_->kind == Kind::refs_before || changes_contents(*step_)) {
      const Step* before = step_->kind == Kind::made ? nullptr : step_;
      const auto after = afters_.extract({entry_, step_->path});
      if (!after && step_->kind != Kind::refs_before && !moves.empty() && moves.back().entry == entry_)
        moves.back().before = before;
      else
        moves.push_back({entry_, before, after ? after.mapped() : nullptr});
    }
    return false;
  }

  void take_back() {
    Node& node = tree_.at(step_->path);
    if (step_->kind == Kind::result) return compare(node);
    if (step_->kind == Kind::folder) return note_times(node);
    if (step_->moves()) return move_back(node);
    node.then.area = step_->area;
    node.then.is_quiet = is_quiet_;
    if (step_->kind == Kind::mode) return reset_mode(node);
    if (step_->kind == Kind::made) return take_away(node);
    if (changes_contents(*step_)) put_back(node);
  }

  void compare(Node& node) const {
    const Version& version = node.then.version;
    const bool has_same_bytes = version.is_like(step_->mode, step_->stamp) ||
                                (step_->checksum != 0 && version.stamp.size == step_->stamp.size &&
                                 version.checksum(node.origin) == step_->checksum);
    node.then.is_foreign = !has_same_bytes || (!version.is_folder() && version.mode != step_->mode);
    node.then.checked_by = entry_;
  }

  [[nodiscard]] bool is_newer(const Version& version) const {
    return version && !version.is_folder() && version.stamp.modified > entry_->horizon;
  }

  // With no result to go by, time has to tell.
  [[nodiscard]] bool is_foreign(Node& node) const {
    // In the first format refs go back as files, and one that has been packed since may have moved too.
    const bool may_be_packed = entry_->version == 1 && step_->area == Area::git &&
                               step_->kind == Kind::rewritten && !node.then.version &&
                               !contains(step_->path, "/logs/");
    if (std::exchange(node.then.checked_by, entry_) != entry_)
      node.then.is_foreign = is_newer(node.then.version) || may_be_packed;
    return node.then.is_foreign && !options_.is_forced && !is_refreshed_;
  }

  [[nodiscard]] bool is_held_back() const {
    const auto found = group_.empty() ? findings_.held_back.end() : findings_.held_back.find(group_);
    return found != findings_.held_back.end() && entry_->started <= found->second;
  }

  void hold_back(std::string_view group, int64_t time) {
    int64_t& held = findings_.held_back.try_emplace(std::string{group}, INT64_MIN).first->second;
    is_final_ &= held >= time;
    held = std::max(held, time);
  }

  void note_not_all_kept(std::string_view database, int64_t time) {
    hold_back(database, time);
    findings_.databases_not_all_kept.emplace(database);
  }

  [[nodiscard]] std::string why_database_stays() const {
    return concat("the database ",
                  findings_.databases_not_all_kept.contains(group_)       ? "is not all kept"
                  : !options_.is_forced && is_in_use(std::string{group_}) ? "is in use"
                                                                          : "has changed since",
                  "; it and its journals go back together or not at all");
  }

  void leave(Node& node, std::string_view why) {
    node.then.is_foreign = true;
    if (is_quiet_) return;
    const bool is_repository = !group_.empty() && !findings_.databases.contains(group_);
    if (!group_.empty())
      hold_back(group_, findings_.whole_repositories.contains(group_) ? INT64_MAX : entry_->started);
    Node& named = is_repository ? tree_.at(group_) : node;
    named.then.left_by = entry_;
    if (!named.then.why_left.empty()) return;
    named.then.why_left = findings_.whole_repositories.contains(group_)
                              ? "the repository has changed since, and goes back whole or not at all"
                          : is_repository  ? "its refs or its index have changed since"
                          : group_.empty() ? std::string{why}
                                           : why_database_stays();
  }

  // For a step that need not be taken back, or has been.
  static void settle(Node& node, const Version& version) {
    node.then.version = version;
    node.then.is_foreign = false;
    node.then.why_left.clear();
  }

  // Whether the step's database has been written since, through another of its files.
  bool has_newer_sibling() {
    if (step_->area == Area::git || is_quiet_) return false;
    const std::string_view database = database_of(step_->path);
    if (database != step_->path && is_newer(tree_.at(database).then.version)) {
      if (!options_.is_forced) return true;
      awaited_databases_.emplace(database, entry_);
    }
    for (const std::string_view ending : kJournalEndings) {
      const std::string path = concat(database, ending);
      if (path == step_->path) continue;
      Node& journal = tree_.at(path);
      if (!S_ISREG(journal.then.version.mode) || !is_newer(journal.then.version)) continue;
      if (findings_.databases.emplace(database).second) is_final_ = false;
      if (options_.is_forced)
        tree_.erase(journal);
      else if (journal.then.version.stamp.size > 0 && ending != "-shm")
        return true;
    }
    return false;
  }

  void put_back(Node& node) {
    const Version present = node.then.version;
    Version old = Version::before(*entry_, *step_);
    if (step_->kind == Kind::appended) {
      old = {step_->mode, step_->stamp, present.entry, present.step, step_};
      if (!S_ISREG(present.mode)) return leave(node, "only its length was kept, and it is gone");
    }
    if (present.is_like(old.mode, old.stamp) && (old.is_folder() || present.mode == old.mode) &&
        (old.is_folder() || step_->kind == Kind::appended ||
         (S_ISREG(old.mode) && old.checksum("") != 0 && present.checksum(node.origin) == old.checksum("")))) {
      // Two steps may have kept the one version, and the store have dropped one of them.
      if (!is_held_back()) settle(node, present.is_kept() || old.is_folder() ? present : old);
      return;
    }
    // The command left the same bytes, so there is nothing of its own under what has been written since.
    if (step_->is_harmless && step_->keeps() && present && group_.empty() && node.then.checked_by == entry_ &&
        node.then.is_foreign)
      return;
    if (is_held_back() || is_foreign(node) || (S_ISREG(old.mode) && has_newer_sibling()))
      return leave(node, kChangedSince);
    if (present.is_folder() && !options_.is_forced && holds_anything(node)) return leave(node, kChangedSince);
    if (Node* obstacle = tree_.make_folders_above(step_->path, step_->area, options_.is_forced))
      return leave(*obstacle, "it is in the place of a folder");
    if (step_->detail == Step::kInPlace)
      for (Node* twin : other_names_of(node)) twin->then.version = old;
    tree_.erase(node);
    settle(node, old);
    if (S_ISREG(old.mode) && findings_.has_shared_files) shared_files_.insert(&node);
  }

  bool holds_anything(Node& folder) {
    tree_.list(folder);
    return std::ranges::any_of(folder.children, [](const auto& named) {
      return named.second->then.version && !S_ISSOCK(named.second->then.version.mode);
    });
  }

  bool holds_newer(Node& node) {
    tree_.list(node);
    return is_newer(node.then.version) || std::ranges::any_of(node.children, [this](const auto& named) {
             return holds_newer(*named.second);
           });
  }

  void take_away(Node& node) {
    if (!node.then.version) return is_held_back() ? void() : settle(node, {});
    if (is_held_back() || is_foreign(node) || (!group_.empty() && has_newer_sibling()))
      return leave(node, kChangedSince);
    if (entry_->version == 1 ? !options_.is_forced && holds_newer(node) : holds_anything(node)) {
      const bool is_explained = std::ranges::any_of(
          node.children, [](const auto& named) { return !named.second->then.why_left.empty(); });
      // git's own folders, such as the one for worktrees, hold later work as a matter of course.
      is_quiet_ |= group_.empty() && (is_explained || step_->area == Area::git);
      return leave(node, "it holds what somebody else has made since");
    }
    tree_.erase(node);
    settle(node, {});
  }

  void reset_mode(Node& node) {
    Version& version = node.then.version;
    if (version.mode == step_->mode || !version) return;
    const bool is_own = node.then.checked_by == entry_ && !version.is_folder()
                            ? !node.then.is_foreign
                            : version.mode == step_->new_mode;
    if ((version.mode & S_IFMT) != (step_->mode & S_IFMT) || (!is_own && !options_.is_forced)) {
      group_ = {};
      return leave(node, kChangedSince);
    }
    for (Node* twin : other_names_of(node)) twin->then.version.mode = step_->mode;
    version.mode = step_->mode;
  }

  void note_times(Node& node) const {
    if (!node.then.version.is_folder()) return;
    if (!node.then.folder_step)
      node.then.keeps_times = node.then.version.is_on_disk() && node.now.stamp.modified > entry_->horizon;
    node.then.folder_step = step_;
  }

  void move_back(Node& home) {
    const std::string& from = step_->detail;
    const std::string& to = step_->path;
    Node& moved = tree_.at(from);
    const auto is_it = [this](const Node& node) {
      const Version& version = node.then.version;
      return version.is_like(step_->mode, step_->stamp) &&
             (!version.is_folder() || version.stamp.inode == step_->stamp.inode);
    };
    const bool swaps = step_->kind == Kind::swapped;
    // It never left, or has been moved back already.
    if ((is_it(home) && !is_it(moved)) || is_within(from, to) || is_within(to, from)) return;
    if (!moved.then.version && !(swaps && home.then.version)) {
      if (step_->is_harmless || home.then.version ||
          (moved.then.checked_by == entry_ && !moved.then.is_foreign))
        return;
      return leave(home, concat("it was moved to ", relative_to(from, options_.workspace),
                                ", and is gone from there"));
    }
    if (is_held_back() || is_foreign(moved) || (swaps && is_foreign(home)))
      return leave(moved, kChangedSince);
    // The first format has no step for a file that is made where another was moved from.
    const bool is_in_the_way =
        home.then.version && !swaps && !options_.is_forced && (entry_->version > 1 || holds_newer(home));
    if (is_in_the_way || tree_.make_folders_above(to, step_->area, options_.is_forced) ||
        tree_.make_folders_above(from, step_->area, options_.is_forced))
      return leave(moved, concat("something else is now at ", relative_to(to, options_.workspace)));
    if (moved.then.area != Area::git) moved.then.area = step_->area;
    if (!swaps) {
      tree_.erase(home);
      return tree_.move(from, to, *step_);
    }
    const std::string aside = to + ".gatesh-undo";
    tree_.move(to, aside, *step_);
    tree_.move(from, to, *step_);
    tree_.move(aside, from, *step_);
  }

  // A write in place, or a new mode, reaches every name of a file.
  void find_shared_files(Node& folder) {
    tree_.list(folder);
    for (auto& [name, node] : folder.children) {
      if (S_ISREG(node->now.mode)) shared_files_.insert(node.get());
      if (node->now.is_folder() && name != ".git" && name != "node_modules") find_shared_files(*node);
    }
  }

  std::vector<Node*> other_names_of(const Node& node) {
    std::vector<Node*> twins;
    if (step_->names < 2 || !S_ISREG(node.then.version.mode) || step_->area != Area::working) return twins;
    for (Node* other : shared_files_)
      if (other != &node && S_ISREG(other->then.version.mode) &&
          other->then.version.stamp == node.then.version.stamp)
        twins.push_back(other);
    return twins;
  }

  void check_databases() {
    tree_.visit([this](const std::string& path, Node& node) {
      const Version& version = node.then.version;
      const std::string_view database = database_of(version.step          ? version.step->path
                                                    : node.origin.empty() ? path
                                                                          : node.origin);
      if (!node.differs() || path.ends_with("-shm") || !findings_.databases.contains(database)) return;
      if (!version.is_kept())
        note_not_all_kept(database, INT64_MAX);
      else if (!options_.is_forced && is_in_use(std::string{database}))
        hold_back(database, INT64_MAX);
    });
    for (const auto& [database, entry] : awaited_databases_) {
      entry_ = entry;
      if (is_newer(tree_.at(database).then.version)) note_not_all_kept(database, entry->started);
    }
  }

  static bool is_in_use(const std::string& path) {
    const auto file = DirEntry::at(path);
    const auto contents = file && file->holds(S_IFREG) ? file->open(O_RDONLY) : Error{};
    return contents && writers_of(contents->get()) == Writers::some;
  }

  Findings& findings_;
  Tree& tree_;
  const PlanOptions& options_;
  std::set<Node*> shared_files_;
  std::map<std::pair<const PastEntry*, std::string_view>, const Step*> afters_;
  // The entry's journals have gone back by force, so a step further back has to bring their database.
  std::set<std::pair<std::string_view, const PastEntry*>> awaited_databases_;
  bool is_final_ = true;
  // Of the step at hand.
  const PastEntry* entry_ = nullptr;
  const Step* step_ = nullptr;
  std::string_view group_;
  bool is_quiet_ = false;
  bool is_refreshed_ = false;
};

}  // namespace

bool makes_or_breaks_repository(const Step& step, const GitPath& git) {
  if (!is_one_of(git.inner, {"HEAD", "refs", "packed-refs", "reftable/tables.list"})) return false;
  if (step.kind == Kind::made) return git.inner == "HEAD";
  return step.kind == Kind::removed || step.kind == Kind::appended || (step.moves() && !step.is_harmless) ||
         (step.kind == Kind::rewritten && step.detail == Step::kInPlace);
}

Plan plan_undo(const Span& span, const PlanOptions& options) {
  Findings findings{span, options};
  Plan plan;
  while (!Walk{findings, plan.tree, options}.run()) plan.tree = Tree{*plan.opened};
  return plan;
}

}  // namespace gatesh::undo
