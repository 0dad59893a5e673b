#include "runner/frontends/undo/patch.h"

#include <array>
#include <nlohmann/json.hpp>

#include "base/json_text.h"
#include "base/paths.h"

namespace gatesh::undo {
namespace {

constexpr std::array<std::string_view, 5> kFileChangeWords{"added", "modified", "deleted", "renamed", "mode"};
constexpr size_t kWidestBar = 40;

std::string counted(size_t count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

// As git writes a name.
std::string quoted_path(std::string_view prefix, const std::string& path, const std::string& workspace) {
  std::string_view name = relative_to(path, workspace);
  if (name.starts_with('/') && !prefix.empty()) name.remove_prefix(1);
  std::string plain = concat(prefix, name);
  if (printable(plain) == plain && plain.find_first_of("\"\\") == std::string::npos) return plain;
  std::string quoted = "\"";
  for (const char letter : plain) {
    const auto byte = static_cast<unsigned char>(letter);
    quoted += byte < ' ' || byte > '~' ? '\\' + octal(01000 | byte).substr(1)
                                       : concat(letter == '"' || letter == '\\' ? "\\" : "", letter);
  }
  return quoted + '"';
}

std::string mode_text(const Version& version) {
  return S_ISLNK(version.mode) ? "120000" : octal(version.mode);
}

std::string patch_of(const FileChange& file, const std::string& workspace) {
  const std::string one = quoted_path("a/", file.old_path, workspace);
  const std::string other = quoted_path("b/", file.path, workspace);
  std::string text = concat("diff --git ", one, ' ', other, '\n');
  if (!file.before)
    text += concat("new file mode ", mode_text(file.after), '\n');
  else if (!file.after)
    text += concat("deleted file mode ", mode_text(file.before), '\n');
  else if (file.before.mode != file.after.mode)
    text += concat("old mode ", mode_text(file.before), "\nnew mode ", mode_text(file.after), '\n');
  if (file.kind == FileChange::Kind::renamed)
    text += concat("rename from ", quoted_path("", file.old_path, workspace), "\nrename to ",
                   quoted_path("", file.path, workspace), '\n');
  const std::string from = file.before ? one : "/dev/null";
  const std::string to = file.after ? other : "/dev/null";
  if (file.is_binary) return concat(text, "Binary files ", from, " and ", to, " differ\n");
  if (!file.unreadable.empty()) return concat(text, "Cannot be shown: ", printable(file.unreadable), '\n');
  // The tab tells patch where a name with spaces ends.
  const auto ended = [](const std::string& name) { return concat(name, has(name, ' ') ? "\t\n" : "\n"); };
  return file.hunks.empty() ? text : concat(text, "--- ", ended(from), "+++ ", ended(to), file.hunks);
}

std::string summary_lines(const NetChange& change, const std::string& workspace) {
  Strings lines;
  for (const RepositoryChange& repository : change.repositories) {
    const std::string_view folder = relative_to(repository.git_folder, workspace);
    const std::string place = folder == ".git" ? "" : concat(folder, ": ");
    if (!repository.whole.empty()) lines.push_back(concat(folder, ": the repository was ", repository.whole));
    for (const RefChange& ref : repository.refs) lines.push_back(place + ref_change_text(ref));
    for (const BranchWork& work : repository.elsewhere) lines.push_back(place + branch_work_text(work));
    if (!repository.staged.empty())
      lines.push_back(concat(place, "the index: ", counted(repository.staged.size(), "path"), " changed"));
  }
  for (const auto& [path, added, modified, deleted] : change.outputs) {
    Strings counts;
    for (const auto& [count, word] :
         {std::pair{added, " added"}, {modified, " modified"}, {deleted, " deleted"}})
      if (count > 0) counts.push_back(counted(count, "file") + word);
    lines.push_back(concat(relative_to(path, workspace), ": ", join(counts, ", ")));
  }
  std::string text;
  for (const std::string& line : lines) text += concat("# ", printable(line), '\n');
  return text;
}

}  // namespace

std::string octal(uint32_t number) { return concat(number < 8 ? "" : octal(number / 8), number % 8); }

std::string ref_change_text(const RefChange& change) {
  const std::string title = ref_title(change.name);
  if (change.name == kStashRef)
    return concat(title, change.before.empty() ? " made: " : " dropped: ", change.message);
  if (change.before.empty()) return concat(title, " made, at ", short_value(change.after));
  if (change.after.empty()) return concat(title, " deleted, from ", short_value(change.before));
  return concat(title, ": ", short_value(change.before), " -> ", short_value(change.after));
}

std::string branch_work_text(const BranchWork& work) {
  const std::string branch = shell_quote(work.branch);
  return concat("Not shown: ", counted(work.commits, "commit"), " on branch ", work.branch,
                ", which is not checked out here. See `git ",
                work.base.empty() ? "log -p" : concat("diff ", short_value(work.base)), ' ', branch, " --`.");
}

std::string patch_text(const NetChange& change, const std::string& workspace) {
  std::string text = summary_lines(change, workspace);
  for (const FileChange& file : change.files) text += patch_of(file, workspace);
  return text;
}

std::string totals_text(const NetChange& change) {
  size_t added = 0;
  size_t removed = 0;
  for (const FileChange& file : change.files) {
    added += file.added;
    removed += file.removed;
  }
  return concat(counted(change.files.size(), "file"), " changed",
                added > 0 ? concat(", ", counted(added, "insertion"), "(+)") : "",
                removed > 0 ? concat(", ", counted(removed, "deletion"), "(-)") : "");
}

std::string stat_text(const NetChange& change, const std::string& workspace) {
  Strings names;
  size_t widest = 0;
  size_t most = 0;
  for (const FileChange& file : change.files) {
    const std::string name = quoted_path("", file.path, workspace);
    names.push_back(
        file.path == file.old_path ? name : concat(quoted_path("", file.old_path, workspace), " => ", name));
    widest = std::max(widest, std::min<size_t>(names.back().size(), 60));
    most = std::max(most, file.added + file.removed);
  }
  const auto bar = [most](size_t lines, char mark) {
    return std::string(most <= kWidestBar ? lines : (lines * kWidestBar + most - 1) / most, mark);
  };
  std::string text = summary_lines(change, workspace);
  auto name = names.begin();
  for (const FileChange& file : change.files) {
    const std::string count = std::to_string(file.added + file.removed);
    const std::string amount =
        file.is_binary ? concat("Bin ", file.before.stamp.size, " -> ", file.after.stamp.size, " bytes")
        : !file.unreadable.empty() ? "cannot be shown"
        : file.kind == FileChange::Kind::mode_changed
            ? concat("mode ", mode_text(file.before), " -> ", mode_text(file.after))
            : concat(std::string(std::to_string(most).size() - count.size(), ' '), count,
                     count == "0" ? "" : " ", bar(file.added, '+'), bar(file.removed, '-'));
    name->resize(std::max(name->size(), widest), ' ');
    text += concat(' ', *name++, " | ", amount, '\n');
  }
  return change.files.empty() ? text : concat(text, ' ', totals_text(change), '\n');
}

std::string net_change_json(const NetChange& change, const std::string& workspace) {
  using Json = nlohmann::ordered_json;
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  Json all{{"files", Json::array()}, {"rebuildable", Json::array()}, {"repositories", Json::array()}};
  for (const FileChange& file : change.files) {
    Json& object =
        all["files"].emplace_back(Json{{"change", kFileChangeWords.at(static_cast<size_t>(file.kind))},
                                       {"path", relative_to(file.path, workspace)}});
    if (file.path != file.old_path) object["from"] = relative_to(file.old_path, workspace);
    if (file.before) object["old_mode"] = mode_text(file.before);
    if (file.after) object["new_mode"] = mode_text(file.after);
    object["added"] = file.added;
    object["removed"] = file.removed;
    if (file.is_binary) object["binary"] = true;
    if (!file.unreadable.empty()) object["unreadable"] = file.unreadable;
    if (!file.hunks.empty()) object["diff"] = file.hunks;
  }
  for (const auto& [path, added, modified, deleted] : change.outputs)
    all["rebuildable"].push_back({{"path", relative_to(path, workspace)},
                                  {"added", added},
                                  {"modified", modified},
                                  {"deleted", deleted}});
  for (const RepositoryChange& repository : change.repositories) {
    Json refs = Json::array();
    for (const RefChange& ref : repository.refs)
      refs.push_back({{"name", ref.name}, {"before", or_null(ref.before)}, {"after", or_null(ref.after)}});
    Json elsewhere = Json::array();
    for (const BranchWork& work : repository.elsewhere)
      elsewhere.push_back({{"branch", work.branch}, {"commits", work.commits}, {"base", or_null(work.base)}});
    all["repositories"].push_back({{"path", relative_to(repository.git_folder, workspace)},
                                   {"whole", or_null(repository.whole)},
                                   {"refs", std::move(refs)},
                                   {"not_checked_out", std::move(elsewhere)},
                                   {"index", repository.staged}});
  }
  return json_text(all) + '\n';
}

std::string printable_lines(std::string_view text) {
  std::string shown;
  for (size_t end = 0; (end = text.find_first_of("\t\n")) != std::string_view::npos;
       text.remove_prefix(end + 1))
    shown += printable(text.substr(0, end)) + text[end];
  return shown + printable(text);
}

}  // namespace gatesh::undo
