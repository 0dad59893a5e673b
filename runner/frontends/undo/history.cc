#include "runner/frontends/undo/history.h"

#include <map>
#include <ranges>

#include "base/files.h"
#include "base/paths.h"
#include "runner/records/history/store.h"

namespace gatesh::undo {
namespace {

// Not so for an entry that has only just been opened.
bool holds_something(const Store& store, const std::string& id) {
  const auto names = list_folder(store.entry_folder(id));
  return !store.is_being_written(id) &&
         (!names || names->size() > 1 || Stamp::of(entry_info(store.entry_folder(id) + "/journal")).size > 0);
}

void relocate(Entry& entry, const std::string& workspace) {
  const std::string old = std::exchange(entry.heading.workspace, workspace);
  const auto move = [&](std::string& path) {
    if (is_within(path, old)) path.replace(0, old.size(), workspace);
  };
  for (Step& step : entry.steps) {
    move(step.path);
    if (step.moves()) move(step.detail);
  }
}

void mark_undone(std::vector<PastEntry>& entries) {
  std::set<std::string_view> whole;
  std::map<std::string_view, bool> in_part;  // whether the latest such undo left something of it
  for (PastEntry& entry : entries | std::views::reverse) {
    entry.is_undone = whole.contains(entry.heading.id);
    entry.is_partly_undone = !entry.is_undone && in_part.contains(entry.heading.id);
    entry.has_some_left = entry.is_partly_undone && in_part.at(entry.heading.id);
    if (entry.is_undone || entry.is_partly_undone || entry.ended == 0 ||
        entry.ending == Entry::kWorthAnotherTry)
      continue;
    // After kLeftSome come the ids of the commands that it holds for. With none, it holds for all.
    const auto ending = split(entry.ending, ' ');
    for (const std::string_view id : split(entry.heading.undoes, ' '))
      if (has(ending, Entry::kLeftSome))
        in_part.try_emplace(id, ending.size() == 1 || has(ending, id));
      else
        whole.insert(id);
  }
}

}  // namespace

int64_t PastEntry::time() const {
  const auto last =
      std::find_if(steps.rbegin(), steps.rend(), [](const Step& one) { return one.destroys(); });
  return last != steps.rend() ? last->time : horizon;
}

History History::read(const Places& places, const StoreLimits& limits, int64_t since) {
  const std::string identity = identity_of(places.workspace);
  const std::string project = places.git ? identity_of(places.git->common) : "";
  const std::string own = undo_folder(places);
  History history;
  for (const std::string& folder : all_undo_folders(places)) {
    const auto is_of = [&folder](const std::string& one) {
      return !one.empty() && entry_info(concat(folder, "/of/", one));
    };
    if (folder != own && (!places.job.empty() || (!is_of(identity) && !is_of(project)))) continue;
    const Store store{folder, limits};
    if (folder == own || is_of(identity)) history.stores.push_back(store);
    for (const std::string& id : store.ids(since)) {
      Result<Entry> read = store.read(id);
      if (!read && folder == own && holds_something(store, id))
        history.unreadable.push_back(
            {store.entry_folder(id), Stamp::of(entry_info(store.entry_folder(id))).modified});
      if (!read) continue;
      PastEntry entry{*std::move(read), store};
      const Heading& heading = entry.heading;
      if (!identity.empty() && heading.workspace_identity == identity) {
        if (heading.workspace != places.workspace) relocate(entry, places.workspace);
      } else if (folder != own) {
        if (!is_of(project) || heading.workspace.empty() || entry_info(heading.workspace + "/.git")) continue;
        entry.is_of_other_worktree = true;
      }
      entry.started = entry.horizon;
      for (const Step& step : entry.steps) entry.started = std::min(entry.started, step.time);
      history.entries.push_back(std::move(entry));
    }
  }
  std::vector<std::pair<int64_t, size_t>> order;
  order.reserve(history.entries.size());
  for (const PastEntry& entry : history.entries) order.emplace_back(entry.time(), order.size());
  std::ranges::sort(order);
  std::vector<PastEntry> sorted;
  sorted.reserve(order.size());
  for (const auto& [time, index] : order) sorted.push_back(std::move(history.entries[index]));
  history.entries = std::move(sorted);
  mark_undone(history.entries);
  return history;
}

Result<const PastEntry*> History::named(const std::string& id) const {
  if (id.empty()) return Error{.cause = "the id is empty", .remedy = "see gatesh undo --list"};
  const PastEntry* found = nullptr;
  size_t matches = 0;
  for (const PastEntry& entry : entries) {
    if (entry.heading.id == id) return &entry;
    // ID.2 and so on have to be named in full.
    if (!entry.heading.id.starts_with(id) || (found && entry.heading.id.starts_with(found->heading.id + '.')))
      continue;
    found = &entry;
    ++matches;
  }
  if (matches == 1) return found;
  return Error{
      .cause = concat(matches == 0 ? "nothing is kept under the id " : "several ids start with ", id),
      .remedy = "see gatesh undo --list",
      .code = matches == 0 ? ENOENT : 0};
}

Span History::since(int64_t time, const std::optional<std::string>& conversation) const {
  Span span{.since = time, .conversation = conversation.value_or("")};
  for (const PastEntry& entry : entries) {
    const bool is_wanted = conversation ? entry.heading.conversation == *conversation &&
                                              !entry.heading.is_undo && !entry.is_undone
                                        : !entry.is_of_other_worktree;
    if (is_wanted && entry.horizon >= time) span.entries.push_back(&entry);
  }
  return span;
}

}  // namespace gatesh::undo
