// `gatesh diff`: the net change that commands have made.
#include "runner/frontends/commands/commands.h"
#include "runner/frontends/shell/load_context.h"
#include "runner/frontends/undo/patch.h"
#include "runner/frontends/undo/project.h"

namespace gatesh {
namespace {

Result<int> show_diff(const Arguments& arguments) {
  TRY(arguments.expect_at_most_one({"stat", "json"}));
  TRY_ASSIGN(const Context context, load_context(Environment::of_this_process(), arguments.workspace(), {}));
  const undo::Project project{context};
  const auto conversation =
      arguments.has("conversation") ? std::optional{arguments.value("conversation")} : std::nullopt;
  TRY_ASSIGN(const int64_t since, conversation && !arguments.has("since")
                                      ? Result<int64_t>{0}
                                      : project.parse_when(arguments.setting("since", "24h")));
  const undo::History history = project.history(since);
  undo::NetChangeOptions options;
  for (const std::string& written : arguments.operands) options.paths.push_back(project.path_of(written));
  const undo::NetChange change = project.net_change(history.since(since, conversation), options);
  const std::string& workspace = context.places.workspace;
  if (arguments.has("json")) return print(net_change_json(change, workspace));
  if (arguments.has("stat")) return print(stat_text(change, workspace));
  // Into a file or a pipe, the bytes stay as they are, so that the patch applies.
  const std::string patch = patch_text(change, workspace);
  return print(::isatty(STDOUT_FILENO) ? undo::printable_lines(patch) : patch);
}

constexpr Option kDiffOptions[] = {
    {"since", "WHEN", "from then on: an age (24h, the default), a local time (18:00) or a command's id"},
    {"stat", "", "a line for each file"},
    kJsonOption,
    kWorkspaceOption,
    {"conversation", "ID", "only the files that that conversation changed, from its start"}};

}  // namespace

constexpr Subcommand kDiffCommand{
    .name = "diff",
    .usage = "[--since WHEN] [--stat | --json] [PATH...]",
    .summary = "the net change that commands have made, untracked and ignored files included",
    .options = kDiffOptions,
    .most_operands = Subcommand::kAnyNumber,
    .refusal_inside = "the history cannot be read",
    .yields_to_script = true,
    .run = show_diff};

}  // namespace gatesh
