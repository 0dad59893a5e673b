#include "runner/frontends/undo/refs.h"

#include "base/files.h"
#include "runner/frontends/undo/reftable.h"
#include "sandbox/undo/fields.h"
#include "sandbox/undo/ref_snapshot.h"

namespace gatesh::undo {
namespace {

constexpr size_t kLargestSnapshotFile = 256 * kMebibyte;

struct SnapshotFile {
  int64_t written = 0;
  std::string text;
};
using SnapshotFiles = std::map<std::string, SnapshotFile>;

Result<SnapshotFiles> read_snapshot(const Store& store, const std::string& name) {
  TRY_ASSIGN(const std::string text, read_file(snapshot_path(store, name), kLargestSnapshotFile));
  if (digest(text, name.size()) != name) return Error{.cause = snapshot_path(store, name) + " is damaged"};
  SnapshotFiles files;
  for (const std::string_view line : split(text, '\n')) {
    std::string path;
    SnapshotFile file;
    if (!read_line(line, path, file.written, file.text)) continue;
    if (file.text.starts_with(kSnapshotFileMark)) {
      TRY_ASSIGN(file.text, read_file(snapshot_path(store, file.text.substr(1)), kLargestSnapshotFile));
    }
    files[path] = std::move(file);
  }
  return files;
}

// These become git's arguments.
bool is_object_id(std::string_view text) {
  return (text.size() == 40 || text.size() == 64) &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

void set_ref(Refs& refs, std::string_view name, std::string_view value, int64_t written) {
  const bool is_sound = is_object_id(value) || value.starts_with(concat(kSymbolicRefMark, "refs/"));
  if (is_sound && (name.starts_with("refs/") || (name.ends_with("HEAD") && !name.starts_with('-'))))
    refs.by_name[std::string{name}] = {std::string{value}, written};
}

Refs refs_in_files(const SnapshotFiles& files) {
  Refs refs;
  if (const auto packed = files.find("packed-refs"); packed != files.end())
    for (const std::string_view line : split(packed->second.text, '\n'))
      if (const size_t space = line.find(' '); space != std::string_view::npos)
        set_ref(refs, line.substr(space + 1), line.substr(0, space), packed->second.written);
  for (const auto& [path, file] : files) set_ref(refs, path, trim(file.text), file.written);
  if (const auto log = files.find("logs/refs/stash"); log != files.end()) {
    refs.stashes_written = log->second.written;
    for (const std::string_view line : split(log->second.text, '\n')) {
      const size_t tab = std::min(line.find('\t'), line.size() - 1);
      if (const auto words = split(line.substr(0, tab), ' '); words.size() > 1)
        refs.stashes.push_back({std::string{words[1]}, std::string{line.substr(tab + 1)}});
    }
  }
  return refs;
}

Result<Refs> refs_in_tables(const SnapshotFiles& files) {
  Refs refs;
  std::map<uint64_t, Stash> stashes;
  for (const std::string_view name : split(files.at("reftable/tables.list").text, '\n')) {
    const auto file = files.find(concat("reftable/", name));
    if (file == files.end()) return Error{.cause = "git was rearranging its refs when they were recorded"};
    TRY_ASSIGN(const Reftable table, read_reftable(file->second.text, kStashRef));
    for (const auto& [ref, value] : table.refs) {
      refs.by_name.erase(ref);
      set_ref(refs, ref, value, file->second.written);
    }
    for (const Reftable::LogRecord& record : table.log) {
      refs.stashes_written = file->second.written;
      stashes[record.update] = {record.commit, std::string{trim(record.message)}};
    }
  }
  for (auto& [update, stash] : stashes) refs.stashes.push_back(std::move(stash));
  refs.by_name.erase("ORIG_HEAD");
  return refs;
}

// A remote's refs say how the remote is, whatever is undone here. Only one that is missing is worth having
// back.
bool is_to_be_taken_back(const RefChange& change) {
  return !change.name.starts_with("refs/remotes/") || change.after.empty();
}

// For a command that was killed before its refs were looked at again: what was written in its time is its
// own.
Refs refs_left_by(const PastEntry& entry, const Refs& before, const Refs& later) {
  Refs left = later;
  for (const auto& [name, ref] : later.by_name) {
    if (ref.written <= entry.horizon) continue;
    left.by_name.erase(name);
    if (const auto old = before.by_name.find(name); old != before.by_name.end()) left.by_name.insert(*old);
  }
  if (later.stashes_written > entry.horizon) left.stashes = before.stashes;
  return left;
}

}  // namespace

std::string Refs::value_of(const std::string& name) const {
  const auto found = by_name.find(name);
  return found == by_name.end() ? "" : found->second.value;
}

std::vector<RefChange> ref_changes(const Refs& before, const Refs& after) {
  std::vector<RefChange> changes;
  for (const auto& [name, ref] : before.by_name)
    if (std::string value = after.value_of(name); value != ref.value)
      changes.push_back({name, ref.value, std::move(value)});
  for (const auto& [name, ref] : after.by_name)
    if (!before.by_name.contains(name)) changes.push_back({name, "", ref.value});
  for (const Stash& stash : before.stashes)
    if (!has(after.stashes, stash))
      changes.push_back({std::string{kStashRef}, stash.commit, "", stash.message});
  for (const Stash& stash : after.stashes)
    if (!has(before.stashes, stash))
      changes.push_back({std::string{kStashRef}, "", stash.commit, stash.message});
  return changes;
}

Result<const Refs*> RefReader::read(const Store& store, const std::string& snapshot) {
  if (const auto known = known_.find(snapshot); known != known_.end()) return &known->second;
  TRY_ASSIGN(const SnapshotFiles files, read_snapshot(store, snapshot));
  TRY_ASSIGN(Refs refs,
             files.contains("reftable/tables.list") ? refs_in_tables(files) : refs_in_files(files));
  const auto top = refs.by_name.extract(std::string{kStashRef});
  std::erase_if(refs.stashes, [&top](const Stash& stash) {
    return !top || !is_object_id(stash.commit) || stash.commit.find_first_not_of('0') == std::string::npos;
  });
  return &(known_[snapshot] = std::move(refs));
}

Result<const Refs*> RefReader::read_present(const Store& store, const std::string& git_folder) {
  TRY_ASSIGN(const std::string snapshot, take_ref_snapshot(store, git_folder));
  return read(store, snapshot);
}

Result<RefPlan> plan_refs(const Refs& present, const std::vector<GitMove>& moves, RefReader& reader,
                          bool is_forced, const std::set<const PastEntry*>& unfinished) {
  RefPlan plan{present};
  Refs& refs = plan.target;
  const Refs* next = &present;
  for (const auto& [entry, first, last] : moves) {
    TRY_ASSIGN(const Refs* before, reader.read(entry->store, first->detail));
    const Refs guessed = last ? Refs{} : refs_left_by(*entry, *before, *next);
    next = before;
    TRY_ASSIGN(const Refs* after, last ? reader.read(entry->store, last->detail) : &guessed);
    for (const RefChange& change : ref_changes(*before, *after)) {
      const std::string value = refs.value_of(change.name);
      if (change.name == kStashRef && change.before.empty()) {
        const Stash made{change.after};
        if (unfinished.contains(entry) && has(present.stashes, made))
          plan.left[concat(kStashRef, ' ', short_value(made.commit))] =
              "not all that it put away could come back: " + change.message;
        else
          std::erase(refs.stashes, made);
      } else if (change.name == kStashRef) {
        // Below those that were above it, and any that are newer.
        const Stash dropped{change.before, change.message};
        const auto place = std::ranges::find(before->stashes, dropped);
        const auto above = std::ranges::find_if(refs.stashes, [&](const Stash& one) {
          return std::find(before->stashes.begin(), place, one) == place;
        });
        if (!has(refs.stashes, dropped)) refs.stashes.insert(above, dropped);
      } else if (!is_to_be_taken_back(change) ||
                 (change.name.starts_with("refs/remotes/") && !value.empty())) {
        continue;
      } else if (value == change.after || value == change.before || is_forced) {
        plan.left.erase(change.name);
        refs.by_name.erase(change.name);
        if (!change.before.empty()) refs.by_name[change.name] = before->by_name.at(change.name);
      } else {
        plan.left[change.name] =
            concat("somebody else has ", value.empty() ? "deleted it" : "moved it to " + short_value(value),
                   change.before.empty() ? "" : "; before, it was at " + short_value(change.before));
      }
    }
  }
  // HEAD must not be left on a branch that has gone.
  const std::string head = refs.value_of("HEAD");
  if (const std::string branch = head.substr(std::min(kSymbolicRefMark.size(), head.size()));
      plan.left.contains("HEAD") && present.by_name.contains(branch) && !refs.by_name.contains(branch)) {
    refs.by_name[branch] = present.by_name.at(branch);
    plan.left[branch] = "somebody else has checked it out since";
  }
  return plan;
}

std::string ref_title(std::string_view name) {
  if (name.substr(0, name.find(' ')) == kStashRef) return std::string{name.substr(5)};
  if (name.starts_with("refs/heads/")) return concat("branch ", name.substr(11));
  if (name.starts_with("refs/tags/")) return concat("tag ", name.substr(10));
  return std::string{name};
}

std::string short_value(std::string_view value) {
  if (!value.starts_with(kSymbolicRefMark))
    return value.empty() ? "nothing" : std::string{value.substr(0, 10)};
  value.remove_prefix(kSymbolicRefMark.size());
  return std::string{value.substr(value.starts_with("refs/heads/") ? 11 : 0)};
}

}  // namespace gatesh::undo
