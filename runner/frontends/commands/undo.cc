// `gatesh undo`: lists what commands destroyed, and brings it back.
#include "base/paths.h"
#include "runner/frontends/commands/commands.h"
#include "runner/records/audit/record.h"
#include "runner/undo/describe.h"
#include "runner/undo/store.h"

namespace gatesh {
namespace {

using undo::Entry;

constexpr size_t kPathsInList = 5;

Result<Entry> entry_named(const std::vector<Entry>& entries, const std::string& id) {
  if (id.empty()) return Error{.cause = "the id is empty", .remedy = "see gatesh undo --list"};
  const Entry* found = nullptr;
  size_t matches = 0;
  for (const Entry& entry : entries) {
    if (entry.heading.id == id) return entry;
    if (!entry.heading.id.starts_with(id)) continue;
    found = &entry;
    ++matches;
  }
  if (matches == 1) return *found;
  return Error{
      .cause = concat(matches == 0 ? "nothing is kept under the id " : "several ids start with ", id),
      .remedy = "see gatesh undo --list"};
}

Result<Entry> latest_entry(const std::vector<Entry>& entries, const Strings& undone) {
  for (const Entry& entry : entries)
    if (entry.matters() && !has(undone, entry.heading.id)) return entry;
  return Error{.cause = "there is nothing to undo in this workspace"};
}

// The last name is not followed: it may be the very symlink to bring back.
Status narrow_to_paths(Entry& entry, const Strings& written, const Places& places) {
  Strings paths;
  for (const std::string& one : written) {
    std::string path = absolute_path(places.folder, one);
    const auto concerns_it = [&path](const undo::Step& step) {
      return step.kind != undo::Step::Kind::folder &&
             (is_within(step.path, path) || (step.moves() && is_within(step.detail, path)));
    };
    if (std::ranges::none_of(entry.steps, concerns_it))
      path = join_path(real_path(parent_path(path)), file_name(path));
    if (std::ranges::none_of(entry.steps, concerns_it))
      return Error{.cause = concat(entry.heading.id, " did not change ", one),
                   .remedy = "see gatesh undo --list " + entry.heading.id};
    paths.push_back(std::move(path));
  }
  entry.steps = undo::select_steps(entry, paths);
  return {};
}

int bring_back(const Entry& entry, const Strings& paths, const Context& context, UndoFormat format) {
  const undo::Store store = undo_store(context);
  if (store.is_being_written(entry.heading.id))
    tell("that command is still running, and may change these files again");
  undo::Heading own{.id = make_audit_record("", {}, {}).id,
                    .command = "gatesh undo " + entry.heading.id,
                    .undoes = paths.empty() ? entry.heading.id : ""};
  for (const std::string& path : paths) own.command += ' ' + shell_quote(path);
  const std::vector<undo::Change> changes = undo::restore(store, entry, own, guarded_paths(context));
  const int status = print(describe_changes(entry, changes, own.id, context, format));
  const auto failures = std::ranges::count(changes, undo::Change::Kind::failed, &undo::Change::kind);
  if (failures == 0) return status;
  tell(concat("not everything could be brought back: ", failures, " failed"));
  return 1;
}

Result<int> run_undo(const Arguments& arguments) {
  TRY(arguments.expect_at_most_one({"diff", "all"}));
  TRY(arguments.expect_at_most_one({"diff", "list"}));
  TRY_ASSIGN(const Context context, load_context(Environment::of_this_process(), arguments.workspace(), {}));
  const UndoFormat format = arguments.has("json") ? UndoFormat::json : UndoFormat::text;
  std::vector<undo::Store::Unreadable> unreadable;
  std::vector<Entry> entries = undo_store(context).entries(&unreadable);
  for (const auto& one : unreadable)
    tell(printable(one.folder) +
         " is damaged, or from a later release; save its numbered files, and delete it");
  const Strings undone = undo::undone_among(entries);
  const Strings& operands = arguments.operands;

  if ((arguments.has("list") || arguments.has("all")) && operands.empty()) {
    if (!arguments.has("all")) std::erase_if(entries, [](const Entry& entry) { return !entry.matters(); });
    return print(describe_entries(entries, undone, kPathsInList, context, format));
  }
  TRY_ASSIGN(Entry entry,
             operands.empty() ? latest_entry(entries, undone) : entry_named(entries, operands[0]));
  if (operands.empty() &&
      std::ranges::any_of(unreadable, [&](const auto& one) { return one.time > entry.time(); }))
    return Error{.cause = "the latest entry cannot be read",
                 .remedy = "name an earlier one; see gatesh undo --list"};
  const Strings paths{operands.begin() + (operands.empty() ? 0 : 1), operands.end()};
  TRY(narrow_to_paths(entry, paths, context.places));
  if (arguments.has("diff")) return print(describe_differences(entry, context, format));
  if (arguments.has("list") || arguments.has("all"))
    return print(describe_entries({entry}, undone, SIZE_MAX, context, format));
  return bring_back(entry, paths, context, format);
}

constexpr Option kUndoOptions[] = {
    {"list", "", "commands, newest first; with an id, all the paths of one"},
    {"all", "", "with --list, also those that changed only times or git's bookkeeping"},
    {"diff", "", "what undoing would do; changes nothing"},
    kJsonOption,
    kWorkspaceOption,
    kConversationOption};

}  // namespace

constexpr Subcommand kUndoCommand{.name = "undo",
                                  .usage = "[--list [--all] | --diff] [--json] [ID [PATH...]]",
                                  .summary = "bring back what a command destroyed; the latest by default",
                                  .options = kUndoOptions,
                                  .most_operands = Subcommand::kAnyNumber,
                                  .refusal_inside = "the undo store cannot be reached",
                                  .run = run_undo};

}  // namespace gatesh
