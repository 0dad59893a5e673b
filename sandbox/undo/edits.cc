#include "sandbox/undo/edits.h"

#include "base/files.h"
#include "sandbox/undo/ledger.h"

namespace gatesh::undo {

Status keep_before_edit(const Store& store, const Heading& heading, const std::string& path) {
  const Result<Spot> spot = Spot::at(path);
  if (!spot && spot.error().code != ENOENT) return spot.error();
  EntryWriter writer{store, heading};
  const Result<uint64_t> step = spot && spot->info
                                    ? writer.keep(*spot, Step::Kind::rewritten, EntryWriter::Means::copy)
                                    : writer.write({.kind = Step::Kind::made, .path = path, .time = now()});
  if (store.is_due_for_sweep(writer.close(static_cast<bool>(step)))) store.sweep();
  return step ? Status{} : step.error();
}

Status note_after_edit(const Store& store, std::string_view id, std::string_view conversation) {
  TRY_ASSIGN(const Entry entry, store.read(id));
  std::vector<Revision> revisions;
  for (const Step& step : entry.steps)
    if (const Stamp after = Stamp::of(look_at(step.path)); after != step.stamp)
      revisions.push_back({step.stamp, after, entry.heading.id, step.about});
  if (revisions.empty()) return remove_tree(store.entry_folder(id));
  TRY_ASSIGN(const UniqueFd journal, open_file(store.entry_folder(id) + "/journal", O_WRONLY | O_APPEND));
  TRY(write_all(journal.get(), step_line({.kind = Step::Kind::ended, .time = now()})));
  return add_to_ledger(store, conversation, revisions);
}

}  // namespace gatesh::undo
