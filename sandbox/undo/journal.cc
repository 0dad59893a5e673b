#include "sandbox/undo/journal.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "sandbox/undo/fields.h"

namespace gatesh::undo {
namespace {

constexpr std::string_view kJournalMark = "gatesh-undo";

bool is_clean_path(const std::string& path) {
  return path.size() > 1 && !has(path, '\0') && absolute_path("/", path) == path;
}

std::optional<Step> parse_step(std::string_view line) {
  Step step;
  std::string letter;
  if (!read_line(line, letter, step.path, step.detail, step.time, step.stamp.inode, step.stamp.size,
                 step.stamp.modified, step.accessed, step.mode, step.user, step.group, step.names, step.cost,
                 step.about) ||
      letter.size() != 1 || !contains("DWMXAFNCHE", letter))
    return std::nullopt;
  step.kind = static_cast<Step::Kind>(letter[0]);
  if (contains("CHE", letter)) return step;
  if (!is_clean_path(step.path) || (step.moves() && !is_clean_path(step.detail))) return std::nullopt;
  return step;
}

}  // namespace

Step Step::of(Kind kind, const Spot& spot) {
  Step step{.kind = kind, .path = spot.path, .time = now(), .stamp = spot.stamp()};
  if (!spot.info) return step;
  step.accessed = nanoseconds_of(spot.info->st_atim);
  step.mode = spot.info->st_mode;
  step.user = spot.info->st_uid;
  step.group = spot.info->st_gid;
  step.names = spot.info->st_nlink;
  if (step.keeps() && spot.holds(S_IFLNK)) step.detail = read_link(spot.name, spot.folder.get()).value_or("");
  return step;
}

bool Step::matters() const {
  if (is_harmless || (!keeps() && !moves() && kind != Kind::not_kept)) return false;
  if (!contains(path, "/.git/")) return true;
  const std::string_view name = file_name(path);
  return !name.ends_with(".lock") &&
         (kind == Kind::removed || !is_one_of(name, {"index", "FETCH_HEAD", "COMMIT_EDITMSG"}));
}

bool Step::destroys() const {
  if (!matters()) return false;
  const size_t git = path.rfind("/.git/");
  if (git == std::string::npos || kind != Kind::rewritten) return true;
  const std::string_view inner = std::string_view{path}.substr(git);
  const std::string_view name = file_name(inner);
  const bool is_record =
      contains(inner, "/refs/") || name.ends_with("HEAD") || is_one_of(name, {"config", "packed-refs"});
  // Dropping a stash rewrites the only record of it.
  return !is_record || name == "stash";
}

int64_t Entry::time() const {
  const auto last = std::find_if(steps.rbegin(), steps.rend(), [](const Step& one) { return one.matters(); });
  return last != steps.rend() ? last->time : steps.empty() ? ended : steps.back().time;
}

bool Entry::matters() const {
  return std::ranges::any_of(steps, [](const Step& step) { return step.matters(); });
}

std::string heading_line(const Heading& heading) {
  return line_of(kJournalMark, kJournalVersion, heading.id, heading.command, heading.undoes);
}

std::string step_line(const Step& step) {
  return line_of(std::string(1, static_cast<char>(step.kind)), step.path, step.detail, step.time,
                 step.stamp.inode, step.stamp.size, step.stamp.modified, step.accessed, step.mode, step.user,
                 step.group, step.names, step.cost, step.about);
}

Result<Entry> parse_journal(std::string_view text) {
  Entry entry;
  std::string mark;
  int version = 0;
  const std::string_view first = take_until('\n', text).value_or("");
  if (read_line(first, mark, version) && mark == kJournalMark && version > kJournalVersion)
    return Error{.cause = concat("format version ", version, " is from a later gatesh"), .code = ENOTSUP};
  if (!read_line(first, mark, version, entry.heading.id, entry.heading.command, entry.heading.undoes) ||
      mark != kJournalMark)
    return Error{.cause = "not an undo journal", .code = EINVAL};

  std::vector<Step>& steps = entry.steps;
  while (const auto line = take_until('\n', text)) {
    auto step = parse_step(*line);
    entry.has_lost_steps = !step;
    if (!step) break;
    if (step->kind == Step::Kind::ended) entry.ended = step->time;
    if (step->kind == Step::Kind::ended && !step->detail.empty()) entry.heading.undoes.clear();
    if (step->about < steps.size()) {
      if (step->kind == Step::Kind::cancelled) steps[step->about].kind = Step::Kind::cancelled;
      if (step->kind == Step::Kind::harmless) steps[step->about].is_harmless = true;
    }
    step->about = steps.size();
    steps.push_back(*std::move(step));
  }
  std::erase_if(steps, [](const Step& step) {
    return step.kind == Step::Kind::cancelled || step.kind == Step::Kind::harmless ||
           step.kind == Step::Kind::ended;
  });
  return entry;
}

}  // namespace gatesh::undo
