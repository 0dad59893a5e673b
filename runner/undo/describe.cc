#include "runner/undo/describe.h"

#include <array>
#include <nlohmann/json.hpp>
#include <set>

#include "base/paths.h"
#include "base/process.h"
#include "runner/frontends/report/words.h"
#include "runner/records/audit/record.h"
#include "runner/undo/store.h"

namespace gatesh {
namespace {

using undo::Change;
using UndoJson = nlohmann::ordered_json;

constexpr size_t kMostChangesShown = 20;
constexpr size_t kLargestDiffedFile = 4 * kMebibyte;

// One line about one path.
struct PathNews {
  std::string_view what;
  std::string path;
  std::string detail;
  std::string diff;

  [[nodiscard]] std::string text() const {
    return concat("  ", what, std::string(12 - what.size(), ' '), printable(path), detail.empty() ? "" : "  ",
                  printable(detail), '\n');
  }
};

UndoJson as_json(const std::vector<PathNews>& list) {
  UndoJson array = UndoJson::array();
  for (const PathNews& news : list) {
    UndoJson& object = array.emplace_back(UndoJson{{"change", news.what}, {"path", news.path}});
    if (!news.detail.empty()) object["detail"] = news.detail;
    if (!news.diff.empty()) object["diff"] = news.diff;
  }
  return array;
}

std::string as_text(const std::vector<PathNews>& list, size_t most) {
  std::string text;
  for (size_t at = 0; at < std::min(most, list.size()); ++at) text += list[at].text();
  return list.size() > most ? concat(text, "  and ", list.size() - most, " more\n") : text;
}

std::string json_line(const UndoJson& value) {
  return value.dump(-1, ' ', false, UndoJson::error_handler_t::replace) + '\n';
}

std::string shown_path(const std::string& path, const Context& context) {
  return std::string{relative_to(path, context.places.workspace)};
}

std::string short_command(const undo::Entry& entry) {
  constexpr size_t kLongest = 200;
  return printable(report::shortened(entry.heading.command, kLongest));
}

std::vector<PathNews> losses_of(const undo::Entry& entry, const Context& context) {
  const bool has_only_trivia = !entry.matters();
  std::vector<PathNews> list;
  for (const undo::Step& step : entry.steps) {
    if (!step.matters() && !(has_only_trivia && step.keeps())) continue;
    PathNews& news = list.emplace_back(PathNews{.path = shown_path(step.path, context)});
    news.what = step.moves()                             ? "moved"
                : step.kind == undo::Step::Kind::removed ? "deleted"
                : step.keeps()                           ? "overwritten"
                                                         : "not kept";
    if (step.moves()) news.detail = "to " + shown_path(step.detail, context);
    if (step.kind == undo::Step::Kind::not_kept) news.detail = step.detail;
  }
  // The person's own files first.
  std::ranges::stable_partition(list,
                                [](const PathNews& news) { return !contains('/' + news.path, "/.git/"); });
  return list;
}

// From what is there now to what would be brought back.
std::string difference(const undo::Entry& entry, const undo::Step& step, const Context& context) {
  const auto spot = undo::Spot::at(step.path);
  const bool is_there = spot && spot->holds(S_IFREG);
  const auto program = find_trusted_program("diff", "", context.situation.walls);
  if (!program || !S_ISREG(step.mode) || contains(step.path, "/.git/") ||
      step.stamp.size > kLargestDiffedFile)
    return {};
  const auto present = is_there ? read_all(spot->open(O_RDONLY).value_or({}).get(), kLargestDiffedFile)
                                : Result{std::string{}};
  if (!present) return {};
  const std::string name = printable(shown_path(step.path, context));
  const auto output = run_helper(
      {.program = *program,
       .arguments = {"-u", "-L", is_there ? "now/" + name : "/dev/null", "-L", "kept/" + name, "-",
                     step.stamp.size > 0 ? undo_store(context).contents_path(entry.heading.id, step.about)
                                         : "/dev/null"},
       .input = *present});
  return output ? output->text : "";
}

// Tabs and line ends stay as they are; what could steer a terminal does not.
std::string printable_lines(std::string_view text) {
  std::string shown;
  for (size_t end = 0; (end = text.find_first_of("\t\n")) != std::string_view::npos;
       text.remove_prefix(end + 1))
    shown += printable(text.substr(0, end)) + text[end];
  return shown + printable(text);
}

}  // namespace

std::string describe_entries(const std::vector<undo::Entry>& entries, const Strings& undone,
                             size_t most_paths, const Context& context, UndoFormat format) {
  std::string text = entries.empty() ? "Nothing has been kept for this workspace.\n" : "";
  UndoJson array = UndoJson::array();
  for (const undo::Entry& entry : entries) {
    const std::string& id = entry.heading.id;
    const std::vector<PathNews> losses = losses_of(entry, context);
    if (format == UndoFormat::json)
      array.push_back({{"id", id},
                       {"time", format_audit_time(entry.time() / undo::kMillisecond)},
                       {"command", entry.heading.command},
                       {"undone", has(undone, id)},
                       {"files", as_json(losses)}});
    else
      text += concat(printable(id), "  ", report::local_time(entry.time() / undo::kMillisecond, "%F %T"),
                     "  ", has(undone, id) ? "(undone)  " : "", short_command(entry), '\n',
                     as_text(losses, most_paths));
  }
  return format == UndoFormat::json ? json_line(array) : text;
}

std::string describe_differences(const undo::Entry& entry, const Context& context, UndoFormat format) {
  constexpr size_t kMostDiffs = 500;  // each starts a program
  std::vector<PathNews> list;
  std::set<std::string_view> seen;
  for (const undo::Step& step : entry.steps) {
    const std::string path = shown_path(step.path, context);
    if (step.moves() && !step.is_harmless)
      list.push_back({"move back", path, "from " + shown_path(step.detail, context)});
    if (step.kind == undo::Step::Kind::not_kept) list.push_back({"not kept", path, step.detail});
    if ((!step.keeps() && step.kind != undo::Step::Kind::made) || !seen.insert(step.path).second) continue;
    if (step.keeps())
      list.push_back({"restore", path, "", list.size() < kMostDiffs ? difference(entry, step, context) : ""});
    else if (undo::look_at(step.path) && !contains(step.path, "/.git/"))
      list.push_back({"take away", path, "unless it has changed since"});
  }
  if (format == UndoFormat::json)
    return json_line(
        {{"id", entry.heading.id}, {"command", entry.heading.command}, {"files", as_json(list)}});
  std::string text = concat("Undoing ", printable(entry.heading.id), " (", short_command(entry), ") would:\n",
                            as_text(list, list.size()));
  for (const PathNews& news : list) text += printable_lines(news.diff);
  return text;
}

std::string describe_changes(const undo::Entry& entry, const std::vector<Change>& changes,
                             const std::string& own_id, const Context& context, UndoFormat format) {
  constexpr std::array<std::string_view, 5> kWords{"restored", "moved back", "taken away", "left", "failed"};
  std::vector<PathNews> list;
  size_t warnings = 0;
  for (const Change& change : changes) {
    PathNews news{kWords.at(static_cast<size_t>(change.kind)), shown_path(change.path, context),
                  change.detail};
    if (change.kind == Change::Kind::moved_back) news.detail = "from " + shown_path(change.detail, context);
    if (change.kind == Change::Kind::left) news.detail = "changed since the command made it";
    warnings += change.kind >= Change::Kind::left ? 1 : 0;
    list.push_back(std::move(news));
  }
  std::ranges::stable_sort(list, {}, [](const PathNews& news) {
    return std::pair{!is_one_of(news.what, {"left", "failed"}), contains('/' + news.path, "/.git/")};
  });
  const bool has_changed = warnings < changes.size();
  if (format == UndoFormat::json)
    return json_line({{"id", entry.heading.id},
                      {"command", entry.heading.command},
                      {"reverse_with", has_changed ? UndoJson(own_id) : UndoJson()},
                      {"files", as_json(list)}});
  return concat(has_changed ? "Undid " : "Changed nothing for ", printable(entry.heading.id), " (",
                short_command(entry), ")\n", as_text(list, warnings + kMostChangesShown),
                has_changed ? concat("To reverse this: gatesh undo ", own_id, '\n') : "");
}

}  // namespace gatesh
