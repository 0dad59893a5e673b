#include "sandbox/undo/journal.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "sandbox/undo/fields.h"
#include "sandbox/undo/git_paths.h"

namespace gatesh::undo {
namespace {

constexpr std::string_view kJournalMark = "gatesh-undo";
constexpr std::string_view kFoldedKinds = "CHLE";

bool is_clean_path(std::string_view path) {
  return path.starts_with('/') && !path.ends_with('/') && !path.ends_with("/.") && !path.ends_with("/..") &&
         !contains(path, {"\0", 1}) && !contains(path, "//") && !contains(path, "/./") &&
         !contains(path, "/../");
}

std::optional<Step> parse_step(std::string_view line, int version) {
  Step step;
  std::string letter;
  std::string area;
  const auto read = [&](auto&... added) {
    return read_line(line, letter, step.path, step.detail, step.time, step.stamp.inode, step.stamp.size,
                     step.stamp.modified, step.accessed, step.mode, step.user, step.group, step.names,
                     step.cost, step.about, added...);
  };
  if (!(version == 1 ? read() : read(area, step.checksum, step.new_mode))) return std::nullopt;
  if (version == 1) area = contains(step.path + '/', "/.git/") ? "g" : "w";
  if (letter.size() != 1 || !contains("DWPNMXAOFRGQCHLE", letter) || !is_one_of(area, {"w", "g", "r"}))
    return std::nullopt;
  step.kind = static_cast<Step::Kind>(letter[0]);
  step.area = static_cast<Area>(area[0]);
  if (contains(kFoldedKinds, letter)) return step;
  if (!is_clean_path(step.path) || (step.moves() && !is_clean_path(step.detail))) return std::nullopt;
  return step;
}

Result<Entry> parse_heading(std::string_view line) {
  Entry entry;
  auto& [id, command, undoes, is_undo, conversation, message, workspace, identity] = entry.heading;
  std::string mark;
  int undo_flag = 0;
  const bool has_version = read_line(line, mark, entry.version) && mark == kJournalMark;
  if (has_version && entry.version > kJournalVersion)
    return Error{.cause = concat("format version ", entry.version, " is from a later gatesh"),
                 .code = ENOTSUP};
  if (!has_version || entry.version < 1 ||
      !(entry.version == 1 ? read_line(line, mark, entry.version, id, command, undoes)
                           : read_line(line, mark, entry.version, id, command, undoes, undo_flag,
                                       conversation, message, workspace, identity)))
    return Error{.cause = "not an undo journal", .code = EINVAL};
  is_undo = entry.version == 1 ? command.starts_with("gatesh undo ") : undo_flag != 0;
  return entry;
}

}  // namespace

Step Step::of(Kind kind, const DirEntry& file, Area area) {
  Step step{.kind = kind, .path = file.path, .time = now(), .stamp = file.stamp(), .area = area};
  if (!file.info) return step;
  step.accessed = nanoseconds_of(file.info->st_atim);
  step.mode = file.info->st_mode;
  step.user = file.info->st_uid;
  step.group = file.info->st_gid;
  step.names = file.info->st_nlink;
  if (step.keeps() && file.holds(S_IFLNK)) step.detail = read_link(file.name, file.folder.get()).value_or("");
  return step;
}

bool Step::destroys() const {
  if (is_harmless || (!keeps() && !moves() && kind != Kind::not_kept)) return false;
  if (area == Area::rebuildable) return S_ISDIR(mode) && rebuildable_part(path, "/") == path;
  if (area == Area::working) return true;
  const auto git = GitPath::of(path);
  return git && kind != Kind::rewritten && !S_ISDIR(mode) && git->role == GitPath::Role::refs &&
         !git->inner.starts_with("reftable/");
}

std::string heading_line(const Heading& heading) {
  return line_of(kJournalMark, kJournalVersion, heading.id, heading.command, heading.undoes,
                 heading.is_undo ? 1 : 0, heading.conversation, heading.message, heading.workspace,
                 heading.workspace_identity);
}

std::string step_line(const Step& step) {
  const auto letter = [](auto value) { return std::string(1, static_cast<char>(value)); };
  return line_of(letter(step.kind), step.path, step.detail, step.time, step.stamp.inode, step.stamp.size,
                 step.stamp.modified, step.accessed, step.mode, step.user, step.group, step.names, step.cost,
                 step.about, letter(step.area), step.checksum, step.new_mode);
}

Result<Entry> parse_journal(std::string_view text) {
  TRY_ASSIGN(Entry entry, parse_heading(take_until('\n', text).value_or("")));
  std::vector<Step>& steps = entry.steps;
  while (const auto line = take_until('\n', text)) {
    auto step = parse_step(*line, entry.version);
    entry.has_lost_steps = !step;
    if (!step) break;
    if (step->kind == Step::Kind::ended) {
      entry.ended = step->time;
      entry.ending = step->detail;
    }
    if (step->about < steps.size()) {
      Step& subject = steps[step->about];
      if (step->kind == Step::Kind::cancelled) subject.kind = Step::Kind::cancelled;
      subject.is_harmless |= step->kind == Step::Kind::harmless;
      subject.is_lost |= step->kind == Step::Kind::lost;
    }
    step->about = steps.size();
    steps.push_back(*std::move(step));
  }
  std::erase_if(steps, [](const Step& step) { return has(kFoldedKinds, static_cast<char>(step.kind)); });
  entry.horizon = entry.ended;
  return entry;
}

}  // namespace gatesh::undo
