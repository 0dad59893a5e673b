#include "runner/frontends/undo/net_change.h"

#include "base/paths.h"
#include "runner/frontends/undo/line_diff.h"
#include "runner/frontends/undo/repositories.h"
#include "runner/records/history/confined_git.h"
#include "sandbox/undo/git_paths.h"

namespace gatesh::undo {
namespace {

constexpr size_t kLargestDiffedFile = 8 * kMebibyte;
constexpr size_t kSniffedBytes = 8000;  // as git does

using FileKind = FileChange::Kind;

bool is_listed_kind(const Version& version) { return S_ISREG(version.mode) || S_ISLNK(version.mode); }

void turn_round(NetChange& change) {
  for (FileChange& file : change.files) {
    std::swap(file.path, file.old_path);
    std::swap(file.before, file.after);
    if (!file.before || !file.after) file.kind = file.after ? FileKind::added : FileKind::deleted;
  }
  for (OutputChange& output : change.outputs) std::swap(output.added, output.deleted);
  for (RepositoryChange& repository : change.repositories) {
    if (!repository.whole.empty()) repository.whole = repository.whole == "made" ? "destroyed" : "made";
    for (RefChange& ref : repository.refs) std::swap(ref.before, ref.after);
  }
}

constexpr std::string_view kLocalBranches = "refs/heads/";

// New commits are those that no branch had before.
std::vector<BranchWork> work_elsewhere(const std::vector<RefChange>& changes, const Refs& before,
                                       const Refs& now, const ConfinedGit& git) {
  std::string known = "^HEAD\n";
  for (const auto& [name, ref] : before.by_name)
    if (name.starts_with(kLocalBranches) && !ref.value.starts_with(kSymbolicRefMark))
      known += concat('^', ref.value, '\n');
  std::vector<BranchWork> found;
  for (const RefChange& change : changes) {
    if (!change.name.starts_with(kLocalBranches) || change.after.empty() ||
        change.after.starts_with(kSymbolicRefMark) ||
        now.value_of("HEAD") == concat(kSymbolicRefMark, change.name))
      continue;
    const std::string listed =
        git.ask({"rev-list", "--boundary", "--topo-order", "--ignore-missing", "--stdin"},
                concat(change.after, '\n', known))
            .value_or("");
    BranchWork work{change.name.substr(kLocalBranches.size())};
    for (const std::string_view line : split(listed, '\n')) {
      if (!line.starts_with('-'))
        ++work.commits;
      else if (work.base.empty())
        work.base = line.substr(1);
    }
    if (work.commits > 0) found.push_back(std::move(work));
  }
  return found;
}

class Comparer {
 public:
  Comparer(const Span& span, const PlanOptions& place, const std::string& git,
           const NetChangeOptions& options)
      : span_{span}, place_{place}, git_{git}, options_{options}, plan_{plan_undo(span, place)} {}

  NetChange run() && {
    collect("/", plan_.tree.root());
    for (const Tree::Rename& rename : plan_.tree.renames()) collect("", *rename.displaced);
    pair_up();
    std::erase_if(change_.files, [this](FileChange& file) { return !is_wanted(file) || !compare(file); });
    std::ranges::sort(change_.files, {}, &FileChange::path);
    for (auto& [path, output] : outputs_) change_.outputs.push_back(std::move(output));
    if (options_.is_preview) turn_round(change_);
    return std::move(change_);
  }

 private:
  [[nodiscard]] bool is_wanted(const FileChange& file) const {
    return options_.paths.empty() || is_within_any(file.path, options_.paths) ||
           is_within_any(file.old_path, options_.paths);
  }

  // `path` is where the node was before the span.
  void collect(const std::string& path, Node& node) {
    const Version& before = node.then.version;
    if (!node.then.why_left.empty()) change_.left[path] = node.then.why_left;
    const bool has_moved = before && node.now && node.origin != path;
    const auto git = GitPath::of(before ? path : node.origin, place_.git_folder);
    if (git && (node.then.area == Area::git || file_name(git->folder) == ".git") && git->inner.empty())
      note_repository(std::string{git->folder}, node);
    if (has_moved && !(git && node.then.area == Area::git)) plan_.tree.list(node);
    for (auto& [name, inner] : node.children) {
      if (inner->then.area == Area::working && !inner->differs()) inner->then.area = node.then.area;
      collect(join_path(path, name), *inner);
    }
    if (!node.differs() && !has_moved) return;
    // Of what is in a git folder, only settings and hooks are the person's concern.
    if (git && (node.then.area == Area::git || contains(git->folder, "/.git")) &&
        (is_within_any(git->folder, whole_) ||
         !(git->inner == "config" || git->inner.starts_with("hooks/") || git->inner == "info/exclude")))
      return;
    if (is_listed_kind(before) && is_listed_kind(node.now))
      return add({has_moved ? FileKind::renamed : FileKind::modified, node.origin, path, before, node.now,
                  node.origin},
                 node.then.area);
    if (is_listed_kind(before)) add({FileKind::deleted, path, path, before}, node.then.area);
    if (is_listed_kind(node.now))
      add({FileKind::added, node.origin, node.origin, {}, node.now}, node.then.area);
  }

  void add(FileChange file, Area area) {
    const std::string_view output =
        area == Area::rebuildable ? rebuildable_part(file.old_path, place_.workspace) : "";
    if (output.empty()) return change_.files.push_back(std::move(file));
    if (!is_wanted(file)) return;
    // Asked for by name.
    if (std::ranges::any_of(options_.paths,
                            [output](const std::string& one) { return is_within(one, output); }))
      return change_.files.push_back(std::move(file));
    OutputChange& counts = outputs_.try_emplace(std::string{output}, std::string{output}).first->second;
    ++(file.kind == FileKind::added     ? counts.added
       : file.kind == FileKind::deleted ? counts.deleted
                                        : counts.modified);
  }

  void note_repository(const std::string& folder, const Node& node) {
    RepositoryChange repository{node.origin.empty() ? folder : node.origin};
    if (const auto head = node.children.find("HEAD");
        head != node.children.end() && !head->second->then.version != !head->second->now) {
      repository.whole = head->second->now ? "made" : "destroyed";
      whole_.push_back(folder);
    } else if (!node.then.ref_moves.empty() || !node.then.index_moves.empty()) {
      const Store& store = span_.entries.back()->store;
      const auto present = reader_.read_present(store, repository.git_folder);
      if (const auto refs = present ? plan_refs(**present, node.then.ref_moves, reader_, place_.is_forced)
                                    : present.error()) {
        repository.refs = ref_changes(refs->target, **present);
        if (!options_.is_preview)
          repository.elsewhere =
              work_elsewhere(repository.refs, refs->target, **present, {git_, repository.git_folder, store});
        for (const auto& [name, why] : refs->left) change_.left[ref_title(name)] = why;
      }
      repository.staged =
          staged_by(node.then.index_moves, {git_, repository.git_folder, store}, repository.git_folder)
              .value_or({});
    }
    if ((!repository.whole.empty() || !repository.refs.empty() || !repository.staged.empty()) &&
        is_wanted({.path = folder}))
      change_.repositories.push_back(std::move(repository));
  }

  // As git sees it: what is at one path before and after is one file, and so is the same bytes at another.
  void pair_up() {
    std::vector<FileChange> files = std::exchange(change_.files, {});
    std::map<std::string_view, const FileChange*> before;
    std::map<std::string_view, const FileChange*> after;
    for (const FileChange& file : files) {
      if (file.before) before[file.old_path] = &file;
      if (file.after) after[file.path] = &file;
    }
    const auto join_up = [this](const FileChange* old, const FileChange* present) {
      const std::string& path = present ? present->path : old->old_path;
      const std::string& old_path = old ? old->old_path : path;
      change_.files.push_back({!old               ? FileKind::added
                               : !present         ? FileKind::deleted
                               : path == old_path ? FileKind::modified
                                                  : FileKind::renamed,
                               path, old_path, old ? old->before : Version{},
                               present ? present->after : Version{}, old ? old->origin : ""});
    };
    std::erase_if(before, [&](const auto& named) {
      const auto present = after.extract(named.first);
      if (present) join_up(named.second, present.mapped());
      return static_cast<bool>(present);
    });
    std::multimap<uint64_t, const FileChange*> gone;
    for (const auto& [path, old] : before) {
      if (const auto present = old->after ? after.extract(old->path) : decltype(after)::node_type{})
        join_up(old, present.mapped());
      else
        gone.emplace(old->before.stamp.size, old);
    }
    for (const auto& [path, present] : after) {
      const auto [first, last] = gone.equal_range(present->after.stamp.size);
      const Checksum checksum =
          first == last || first->first == 0 ? 0 : present->after.checksum(present->path);
      const auto twin = std::find_if(first, last, [checksum](const auto& sized) {
        return checksum != 0 && sized.second->before.step && sized.second->before.checksum("") == checksum;
      });
      join_up(twin == last ? nullptr : twin->second, present);
      if (twin != last) gone.erase(twin);
    }
    for (const auto& [size, old] : gone) join_up(old, nullptr);
  }

  // False if nothing has changed but times.
  bool compare(FileChange& file) const {
    const bool is_sized_alike = file.before && file.after && file.before.stamp.size == file.after.stamp.size;
    bool is_same = file.before.is_on_disk() && file.origin == file.path;
    if (!is_same && (options_.with_lines || is_sized_alike)) {
      const auto before = file.before.read(file.origin, kLargestDiffedFile);
      const auto after = before ? file.after.read(file.path, kLargestDiffedFile) : before;
      if (!after && after.error().code != EFBIG) {
        file.unreadable = after.error().cause;
      } else if (!after) {
        file.is_binary = true;
        const Checksum checksum = is_sized_alike ? file.before.checksum(file.origin) : 0;
        is_same = checksum != 0 && checksum == file.after.checksum(file.path);
      } else if (is_same = is_sized_alike && *before == *after; !is_same && options_.with_lines) {
        file.is_binary =
            has(before->substr(0, kSniffedBytes), '\0') || has(after->substr(0, kSniffedBytes), '\0');
        LineDiff diff = file.is_binary        ? LineDiff{}
                        : options_.is_preview ? diff_lines(*after, *before)
                                              : diff_lines(*before, *after);
        std::tie(file.added, file.removed, file.hunks) =
            std::tuple{diff.added, diff.removed, std::move(diff.hunks)};
      }
    }
    file.is_binary &= !is_same;
    if (!is_same || file.kind != FileKind::modified || (file.before.mode ^ file.after.mode) & S_IFMT)
      return true;
    file.kind = FileKind::mode_changed;
    return file.before.mode != file.after.mode;
  }

  const Span& span_;
  const PlanOptions& place_;
  const std::string& git_;
  const NetChangeOptions& options_;
  Plan plan_;
  RefReader reader_;
  NetChange change_;
  std::map<std::string, OutputChange> outputs_;
  Strings whole_;
};

}  // namespace

NetChange net_change(const Span& span, const PlanOptions& place, const std::string& git,
                     const NetChangeOptions& options) {
  return Comparer{span, place, git, options}.run();
}

}  // namespace gatesh::undo
