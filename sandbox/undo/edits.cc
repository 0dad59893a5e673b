#include "sandbox/undo/edits.h"

#include <ranges>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/undo/authorship_log.h"
#include "sandbox/undo/entry_writer.h"

namespace gatesh::undo {
namespace {

Status record_edit(EntryWriter& writer, const std::string& path) {
  const Result<DirEntry> file = DirEntry::at(path);
  if (!file && file.error().code != ENOENT) return file.error();
  if (file && file->info) {
    Step step = Step::of(Step::Kind::rewritten, *file, Area::working);
    return writer.keep(*file, step, EntryWriter::Means::copy);
  }
  // The tool will make the folders too.
  Strings missing;
  for (std::string one = path; one != "/" && !entry_info(one); one = std::string{parent_path(one)})
    missing.push_back(one);
  for (const std::string& one : missing | std::views::reverse)
    writer.note({.kind = Step::Kind::made, .path = one, .time = now()});
  return writer.flush();
}

}  // namespace

Status keep_before_edit(const Store& store, const Heading& heading, const std::string& path) {
  EntryWriter writer{store, heading};
  Status recorded = record_edit(writer, path);
  if (store.is_due_for_sweep(writer.close(static_cast<bool>(recorded)))) store.sweep({});
  return recorded;
}

Status note_after_edit(const Store& store, std::string_view id) {
  TRY_ASSIGN(const Entry entry, store.read(id));
  if (entry.steps.empty()) return {};
  const Step& step = entry.steps.back();
  const DirEntry file = DirEntry::at(step.path).value_or({.path = step.path});
  if (file.stamp() == step.stamp) return remove_tree(store.entry_folder(id));
  Step result = Step::of(Step::Kind::result, file, Area::working);
  result.detail = Step::kWritten;
  if (file.holds(S_IFREG) && result.stamp.size < kLargeFile)
    result.checksum = checksum_of(file.open(O_RDONLY).value_or({}).get()).value_or(0);
  TRY(store.append(id, {result, {.kind = Step::Kind::ended, .time = now()}}));
  return log_revisions(store, entry.heading.conversation,
                       {{step.stamp, result.stamp, entry.heading.id, step.about}});
}

}  // namespace gatesh::undo
