#include "runner/frontends/undo/describe.h"

#include <array>
#include <nlohmann/json.hpp>

#include "base/json_text.h"
#include "base/paths.h"
#include "runner/frontends/report/words.h"
#include "runner/frontends/undo/patch.h"
#include "runner/records/audit/record.h"

namespace gatesh::undo {
namespace {

using UndoJson = nlohmann::ordered_json;

constexpr size_t kMostChangesShown = 20;
constexpr size_t kLongestShownText = 200;

void add_changes(UndoJson& object, const std::vector<ListedChange>& rows) {
  object["files"] = object["refs"] = UndoJson::array();
  for (const ListedChange& row : rows) {
    UndoJson one{{"change", row.what}, {row.is_ref ? "name" : "path", row.path}};
    if (!row.detail.empty()) one["detail"] = row.detail;
    object[row.is_ref ? "refs" : "files"].push_back(std::move(one));
  }
}

// `id` is of the entry that has them all. With none, no row is left out.
std::string change_lines(const std::vector<ListedChange>& rows, size_t most = SIZE_MAX,
                         const std::string& id = "") {
  if (id.empty()) most = rows.size();
  std::string text;
  for (const ListedChange& row : std::span{rows}.first(std::min(most, rows.size())))
    text += concat("  ", row.what, std::string(12 - row.what.size(), ' '), printable(row.path),
                   row.detail.empty() ? "" : "  ", printable(row.detail), '\n');
  return rows.size() > most ? concat(text, "  and ", rows.size() - most,
                                     " more; to see all: gatesh undo --list ", printable(id), '\n')
                            : text;
}

std::string json_line(const UndoJson& value) { return json_text(value) + '\n'; }

std::string short_text(const std::string& text) {
  return printable(report::shortened(text, kLongestShownText));
}

std::string clock_text(int64_t time) { return report::local_time(time / kMillisecond, "%F %T"); }

std::string title_of(const Subject& subject) {
  const std::string commands =
      subject.entry ? concat(printable(subject.entry->heading.id), " (",
                             short_text(subject.entry->heading.command), ')')
                    : concat(subject.commands, subject.commands == 1 ? " command" : " commands", " since ",
                             clock_text(subject.since));
  return subject.paths.empty()
             ? commands
             : concat("the changes to ", printable(first_few(subject.paths)), " by ", commands);
}

UndoJson json_of(const Subject& subject) {
  UndoJson object =
      subject.entry ? UndoJson{{"id", subject.entry->heading.id}, {"command", subject.entry->heading.command}}
                    : UndoJson{{"since", format_audit_time(subject.since / kMillisecond)},
                               {"commands", subject.commands}};
  object["cannot_be_undone"] = subject.beyond_undo;
  return object;
}

std::string beyond_undo_lines(const Subject& subject) {
  std::string text;
  for (const std::string& line : subject.beyond_undo)
    text += concat("Cannot be undone: ", printable(line), '\n');
  return text;
}

// Dependencies and build output are a line each.
std::vector<ListedChange> as_listed(const std::vector<Change>& changes, const Project& project) {
  constexpr std::array<std::string_view, 7> kWords{"restored", "moved back", "taken away", "mode reset",
                                                   "copied",   "left",       "failed"};
  std::vector<ListedChange> rows;
  std::map<std::pair<std::string_view, Change::Kind>, std::pair<size_t, size_t>>
      outputs;  // place in `rows`, count
  for (const Change& change : changes) {
    ListedChange row{kWords.at(static_cast<size_t>(change.kind)), project.shown(change.path), change.detail,
                     change.is_ref};
    if (change.kind == Change::Kind::moved_back && !change.is_ref)
      row.detail = "from " + project.shown(change.detail);
    const std::string_view part = change.area == Area::rebuildable
                                      ? rebuildable_part(change.path, project.context().places.workspace)
                                      : "";
    if (!part.empty()) {
      auto& [place, count] = outputs.try_emplace({part, change.kind}, rows.size(), 0).first->second;
      if (++count > 1) {
        rows[place].path = project.shown(std::string{part});
        rows[place].detail = concat(count, " paths", row.detail.empty() ? "" : "; ", row.detail);
        continue;
      }
    }
    rows.push_back(std::move(row));
  }
  std::ranges::stable_sort(rows, {}, [](const ListedChange& row) {
    // First what `git status` would not show: paths outside the workspace, refs, and git's settings.
    const std::string path = '/' + row.path;
    const bool is_setting = path.ends_with("/.git/config") || contains(path, "/.git/hooks/");
    return std::tuple{!is_one_of(row.what, {"left", "failed"}), !row.path.starts_with('/'), !row.is_ref,
                      !is_setting, contains(path, "/.git/")};
  });
  return rows;
}

}  // namespace

std::string describe_entries(const std::vector<ListedEntry>& entries, size_t most_paths, Format format) {
  std::string text = entries.empty() ? "Nothing has been kept for this workspace.\n" : "";
  UndoJson array = UndoJson::array();
  std::string_view last_message;
  for (const auto& [entry, rows] : entries) {
    const Heading& heading = entry->heading;
    const bool is_undone = entry->is_undone || (entry->is_partly_undone && !entry->has_some_left);
    if (format == Format::json) {
      add_changes(array.emplace_back(UndoJson{{"id", heading.id},
                                              {"time", format_audit_time(entry->time() / kMillisecond)},
                                              {"command", heading.command},
                                              {"conversation", heading.conversation},
                                              {"message", heading.message},
                                              {"undone", is_undone},
                                              {"partly_undone", entry->has_some_left}}),
                  rows);
      continue;
    }
    if (std::exchange(last_message, heading.message) != heading.message)
      text += concat(text.empty() ? "" : "\n",
                     heading.message.empty() ? "" : "> " + short_text(heading.message) + '\n');
    text += concat(printable(heading.id), "  ", clock_text(entry->time()), "  ",
                   is_undone              ? "(undone)  "
                   : entry->has_some_left ? "(undo left some)  "
                                          : "",
                   short_text(heading.command), '\n', change_lines(rows, most_paths, heading.id));
  }
  return format == Format::json ? json_line(array) : text;
}

std::string describe_preview(const Subject& subject, const NetChange& change, const Project& project,
                             Format format) {
  constexpr std::array<std::string_view, 5> kWords{"restore", "restore", "take away", "move back",
                                                   "reset mode"};
  std::vector<ListedChange> rows;
  rows.reserve(change.left.size() + change.files.size());
  for (const auto& [path, why] : change.left) rows.push_back({"leave", project.shown(path), why});
  const size_t first_file = rows.size();
  for (const FileChange& file : change.files)
    rows.push_back({file.unreadable.empty() ? kWords.at(static_cast<size_t>(file.kind)) : "not kept",
                    project.shown(file.path),
                    file.path == file.old_path ? file.unreadable : "from " + project.shown(file.old_path)});
  const std::string& workspace = project.context().places.workspace;
  if (format == Format::text)
    return concat("Undoing ", title_of(subject), " would",
                  rows.empty() && change.empty() ? " change nothing.\n" : ":\n", change_lines(rows),
                  beyond_undo_lines(subject), printable_lines(patch_text(change, workspace)));
  for (const RepositoryChange& repository : change.repositories)
    for (const RefChange& ref : repository.refs)
      rows.push_back({"move back", ref_title(ref.name), ref_change_text(ref), true});
  UndoJson object = json_of(subject);
  add_changes(object, rows);
  for (size_t at = 0; at < change.files.size(); ++at)
    if (!change.files[at].hunks.empty()) object["files"][first_file + at]["diff"] = change.files[at].hunks;
  return json_line(object);
}

std::string describe_changes(const Subject& subject, const std::vector<Change>& changes,
                             const std::string& own_id, const Project& project, Format format) {
  const std::vector<ListedChange> rows = as_listed(changes, project);
  const size_t warnings = std::ranges::count_if(
      rows, [](const ListedChange& one) { return is_one_of(one.what, {"left", "failed"}); });
  const bool has_changed = warnings < rows.size();
  const bool is_reversible = has_changed && !own_id.empty();
  if (format == Format::json) {
    UndoJson object = json_of(subject);
    object["reverse_with"] = is_reversible ? UndoJson(own_id) : UndoJson();
    add_changes(object, rows);
    return json_line(object);
  }
  return concat(!has_changed     ? "Changed nothing for "
                : own_id.empty() ? "Copied the files from before "
                : warnings > 0   ? "Undid a part of "
                                 : "Undid ",
                title_of(subject), '\n', change_lines(rows, warnings + kMostChangesShown, own_id),
                beyond_undo_lines(subject),
                is_reversible ? concat("To reverse this: gatesh undo ", own_id, '\n') : "");
}

}  // namespace gatesh::undo
