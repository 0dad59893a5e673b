// `gatesh undo`: lists what commands did, and takes it back.
#include <ranges>

#include "base/paths.h"
#include "runner/authority/confined_judge.h"
#include "runner/authority/old_versions.h"
#include "runner/frontends/commands/commands.h"
#include "runner/frontends/report/words.h"
#include "runner/frontends/shell/load_context.h"
#include "runner/frontends/undo/describe.h"
#include "runner/frontends/undo/inside.h"
#include "runner/records/audit/record.h"
#include "runner/records/history/store.h"
#include "sandbox/kernel/filter.h"

namespace gatesh {
namespace {

using undo::PastEntry;

constexpr size_t kPathsInList = 5;
constexpr std::string_view kCommandsInList = "30";

bool has_changed_path(const PastEntry& entry, const std::string& path) {
  return std::ranges::any_of(entry.steps, [&path](const undo::Step& step) {
    return step.kind != undo::Step::Kind::folder &&
           (is_within(step.path, path) ||
            (step.moves() && (is_within(step.detail, path) || is_within(path, step.path))));
  });
}

class UndoCall {
 public:
  UndoCall(const Arguments& arguments, const Context& context)
      : arguments_{arguments},
        project_{context},
        format_{arguments.has("json") ? undo::Format::json : undo::Format::text} {
    if (arguments.has("conversation")) conversation_ = arguments.value("conversation");
  }

  Result<int> run() {
    if (arguments_.has("since")) {
      TRY_ASSIGN(since_, project_.parse_when(arguments_.setting("since")));
    }
    history_ = project_.history(since_);
    for (const auto& one : history_.unreadable)
      tell(printable(one.folder) +
           " is damaged, or from a later release; save its numbered files, and delete it");
    if (arguments_.has("prune")) return prune();
    if (is_listing() && (arguments_.operands.empty() || arguments_.has("since"))) return list();
    TRY_ASSIGN(const undo::Span span, choose_span());
    if (is_listing()) return list_one(span);
    const undo::Subject subject = subject_of(span);
    if (arguments_.has("diff"))
      return print(describe_preview(
          subject, project_.net_change(span, {.is_preview = true, .is_forced = arguments_.has("force")}),
          project_, format_));
    return take_back(span, subject);
  }

 private:
  [[nodiscard]] bool is_listing() const { return arguments_.has("list") || arguments_.has("all"); }
  [[nodiscard]] bool is_wanted(const PastEntry& entry) const {
    return entry.horizon >= since_ && (!conversation_ || entry.heading.conversation == *conversation_);
  }

  Result<int> list() {
    const bool is_limited = arguments_.has("count") || format_ == undo::Format::text;
    TRY_ASSIGN(const uint64_t most, is_limited ? arguments_.setting("count", kCommandsInList).number()
                                               : Result<uint64_t>{UINT64_MAX});
    std::vector<undo::ListedEntry> listed;
    bool has_more = false;
    for (const PastEntry& entry : history_.entries | std::views::reverse) {
      if (!is_wanted(entry)) continue;
      std::vector<undo::ListedChange> changes = list_changes(entry, project_, refs_, false);
      if (changes.empty()) changes = list_changes(entry, project_, refs_, true);
      if (changes.empty() && !arguments_.has("all")) continue;
      has_more = listed.size() == most;
      if (has_more) break;
      listed.push_back({&entry, std::move(changes)});
    }
    return print(describe_entries(listed, kPathsInList, format_) +
                 (has_more && !arguments_.has("count") ? "There are older ones; -n shows more.\n" : ""));
  }

  int list_one(const undo::Span& span) {
    std::vector<undo::ListedChange> changes = list_changes(*span.entries.front(), project_, refs_, true);
    std::erase_if(changes, [&](const undo::ListedChange& change) {
      return !span.paths.empty() &&
             !is_within_any(absolute_path(project_.context().places.workspace, change.path), span.paths);
    });
    return print(describe_entries({{span.entries.front(), std::move(changes)}}, SIZE_MAX, format_));
  }

  // These two are the answer to an undo that has just left something, and so must mean the same command.
  [[nodiscard]] bool is_second_try_at(const PastEntry& entry) const {
    return (arguments_.has("force") || arguments_.has("into")) &&
           has(split(history_.entries.back().heading.undoes, ' '), entry.heading.id);
  }

  Result<const PastEntry*> latest_loss() {
    for (const PastEntry& entry : history_.entries | std::views::reverse) {
      if (entry.heading.is_undo || entry.is_undone || (entry.is_partly_undone && !is_second_try_at(entry)) ||
          entry.is_of_other_worktree || !is_wanted(entry) ||
          std::ranges::none_of(list_changes(entry, project_, refs_, false), &undo::ListedChange::is_loss))
        continue;
      if (std::ranges::any_of(history_.unreadable,
                              [&entry](const auto& one) { return one.time > entry.time(); }))
        return Error{.cause = "the latest entry cannot be read",
                     .remedy = "name an earlier one; see gatesh undo --list"};
      return &entry;
    }
    return Error{
        .cause = concat("there is nothing to undo in this ", conversation_ ? "conversation" : "workspace"),
        .remedy =
            history_.entries.empty()
                ? ""
                : "a command that only made files or commits is undone by its id; see gatesh undo --list"};
  }

  Result<undo::Span> choose_span() {
    std::span<const std::string> operands = arguments_.operands;
    undo::Span span;
    if (arguments_.has("since")) {
      span = history_.since(since_, conversation_);
    } else {
      TRY_ASSIGN(const PastEntry* entry, operands.empty() ? latest_loss() : history_.named(operands.front()));
      if (!is_wanted(*entry))
        return Error{.cause = concat(entry->heading.id, " is a command of another conversation")};
      span.entries = {entry};
      operands = operands.subspan(operands.empty() ? 0 : 1);
    }
    for (const std::string& written : operands) {
      const std::string& path = span.paths.emplace_back(project_.path_of(written));
      if (std::ranges::none_of(span.entries,
                               [&path](const PastEntry* one) { return has_changed_path(*one, path); }))
        return Error{
            .cause = concat(arguments_.has("since") ? "those commands" : span.entries.front()->heading.id,
                            " did not change ", written),
            .remedy = "see gatesh undo --list"};
    }
    return span;
  }

  [[nodiscard]] undo::Subject subject_of(const undo::Span& span) const {
    undo::Subject subject{.entry = arguments_.has("since") ? nullptr : span.entries.front(), .since = since_};
    subject.commands = std::ranges::count_if(span.entries, [&span](const PastEntry* one) {
      return span.paths.empty() || std::ranges::any_of(span.paths, [one](const std::string& path) {
               return has_changed_path(*one, path);
             });
    });
    for (const std::string& path : span.paths) subject.paths.push_back(project_.shown(path));
    if (!arguments_.has("into") && span.paths.empty())
      subject.beyond_undo = project_.beyond_undo(span, arguments_.has("since"));
    return subject;
  }

  Result<int> take_back(const undo::Span& span, const undo::Subject& subject) {
    if (std::ranges::any_of(span.entries, [](const PastEntry* one) {
          return one->ended == 0 && one->store.is_being_written(one->heading.id);
        }))
      tell("a command is still running, and may change these files again");
    std::string words =
        subject.entry ? subject.entry->heading.id : "--since " + shell_quote(arguments_.value("since"));
    if (conversation_ && !subject.entry) words += " --conversation " + shell_quote(*conversation_);
    for (const std::string& path : span.paths) words += ' ' + shell_quote(project_.shown(path));
    const std::string own_id = arguments_.has("into") ? "" : make_audit_record("", {}, {}).id;
    std::vector<undo::Change> changes;
    if (arguments_.has("into")) {
      TRY_ASSIGN(changes, project_.copy_into(span, absolute_path(project_.context().places.folder,
                                                                 arguments_.value("into"))));
    } else if (!span.entries.empty()) {
      changes = project_.take_back(span, {.id = own_id, .command = "gatesh undo " + words},
                                   arguments_.has("force"));
    }
    const int status = print(describe_changes(subject, changes, own_id, project_, format_));
    const auto failed = std::ranges::count(changes, undo::Change::Kind::failed, &undo::Change::kind);
    const auto left = std::ranges::count(changes, undo::Change::Kind::left, &undo::Change::kind);
    if (failed > 0) tell(concat("not everything could be brought back: ", failed, " failed"));
    if (left > 0 && arguments_.has("into"))
      tell("not every old file could be written");
    else if (left > 0 && arguments_.has("force"))
      tell("what cannot go back even by force was left as it is");
    else if (left > 0)
      tell(printable(concat("later work was left as it is. `gatesh undo ", words,
                            "` with --force replaces it, and with --into DIR puts the old files elsewhere")));
    const bool has_gaps = !subject.entry && std::ranges::any_of(history_.unreadable, [this](const auto& one) {
      return one.time >= since_;
    });
    return failed + left > 0 || has_gaps ? 1 : status;
  }

  [[nodiscard]] int prune() const {
    const Context& context = project_.context();
    uint64_t before = 0;
    uint64_t after = 0;
    for (undo::Store store : history_.stores) {
      before += store.size();
      store.limits = {.size = 0, .age = arguments_.has("force") ? 0 : store.limits.age};
      store.sweep([&context](const auto& versions) {
        ConfinedJudge judge;
        return are_in_git(versions, context.situation.walls, judge);
      });
      after += store.size();
    }
    const uint64_t freed = before - std::min(before, after);
    if (format_ == undo::Format::json)
      return print(concat(R"({"freed":)", freed, R"(,"size":)", after, "}\n"));
    return print(
        concat("Freed ", report::size_words(freed), ". The store holds ", report::size_words(after),
               arguments_.has("force")
                   ? ".\n"
                   : ": the history, and the only copies of your files. --force drops those too.\n"));
  }

  const Arguments& arguments_;
  undo::Project project_;
  undo::Format format_;
  std::optional<std::string> conversation_;
  int64_t since_ = 0;
  undo::History history_;
  undo::RefReader refs_;
};

Result<int> run_undo(const Arguments& arguments) {
  if (sandbox::is_inside_sandbox()) return undo::undo_from_inside(arguments);
  for (const std::string_view listing : {"list", "all"}) {
    TRY(arguments.expect_at_most_one({"diff", listing, "into", "prune"}));
    TRY(arguments.expect_at_most_one({listing, "force", "into"}));
  }
  for (const std::string_view narrowing : {"since", "conversation"})
    TRY(arguments.expect_at_most_one({"prune", narrowing}));
  if (arguments.has("prune") && !arguments.operands.empty())
    return Error{.cause = "--prune takes no id or path"};
  // Or `gatesh undo -n 3` would take one command back, and seem to have taken three.
  if (arguments.has("count") && !arguments.has("list") && !arguments.has("all"))
    return Error{.cause = "-n goes with --list", .remedy = "to take back several commands, use --since"};
  TRY_ASSIGN(const Context context, load_context(Environment::of_this_process(), arguments.workspace(), {}));
  return UndoCall{arguments, context}.run();
}

constexpr Option kUndoOptions[] = {
    {"since", "WHEN", "all from then on: an age (2h), a local time (18:00) or a command's id"},
    {"list", "", "commands, newest first; with an id, all the paths of one"},
    {"all", "", "with --list, also those that changed only times or git's bookkeeping"},
    {"count", "N", "with --list, the last N commands", 'n'},
    {"diff", "", "what undoing would do; changes nothing"},
    {"force", "", "also replace what has been changed since"},
    {"into", "DIR", "write the old files there instead"},
    {"prune", "", "free the store of all but the only copies of your files"},
    kJsonOption,
    kWorkspaceOption,
    {"conversation", "ID", "only that conversation's commands, in its workspace"}};

}  // namespace

constexpr Subcommand kUndoCommand{
    .name = "undo",
    .usage = "[--list | --diff | --force | --into DIR] [ID | --since WHEN] [PATH...]",
    .summary = "take commands back; by default the latest that changed or removed something",
    .options = kUndoOptions,
    .most_operands = Subcommand::kAnyNumber,
    .run = run_undo};

}  // namespace gatesh
