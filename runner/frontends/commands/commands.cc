#include "runner/frontends/commands/commands.h"

#include "runner/records/approvals/answer.h"

namespace gatesh {
namespace {

constexpr const Subcommand* kSubcommands[] = {
    &kCheckCommand,  &kDeniedCommand, &kApproveCommand, &kWatchCommand, &kModeCommand,    &kDiffCommand,
    &kUndoCommand,   &kLogCommand,    &kReportCommand,  &kTrustCommand, &kRulesCommand,   &kAutoModeCommand,
    &kPsCommand,     &kStopCommand,   &kDoctorCommand,  &kJobCommand,   &kInstallCommand, &kUninstallCommand,
    &kLaunchCommand, &kHookCommand,   &kMcpCommand};

constexpr Option kShellOptions[] = {kProfileOption,
                                    kModeOption,
                                    kIntentOption,
                                    kShellConversationOption,
                                    kShellWorkspaceOption,
                                    kAddDirOption,
                                    kTimeoutOption,
                                    {"ask", "tty", "ask on the terminal instead of ending the command"},
                                    {"help", "", "this text; after a subcommand, all of its options"},
                                    {"version", "", "the release"}};

Result<int> parse_and_run(const Subcommand& command, const Strings& words) try {
  TRY_ASSIGN(const Arguments arguments, parse_arguments(command, words));
  if (arguments.has("help")) return print(help_text(command));
  if (!command.refusal_inside.empty()) TRY(approvals::expect_outside_sandbox(command.refusal_inside));
  return command.run(arguments);
} catch (const std::exception& problem) {
  return Error{.cause = concat("internal error: ", problem.what())};
}

}  // namespace

const Subcommand* find_subcommand(std::string_view name) {
  const auto* found = std::ranges::find(kSubcommands, name, &Subcommand::name);
  return found == std::end(kSubcommands) ? nullptr : *found;
}

int run_subcommand(const Subcommand& command, const Strings& words) {
  const Result<int> status = parse_and_run(command, words);
  if (status) return *status;
  fail(status.error());
  return command.failure_status;
}

std::string help_text() {
  std::string text = R"(gatesh stands in for bash: it judges each command, then runs it in a sandbox.

Usage:
  gatesh [OPTIONS] [BASH FLAGS] -c COMMAND [NAME [ARGUMENT...]]
  gatesh [OPTIONS] [BASH FLAGS] [SCRIPT [ARGUMENT...]]
)";
  for (const Subcommand* command : kSubcommands)
    text += concat("  ", trim(concat("gatesh ", command->name, ' ', command->usage)), "\n      ",
                   command->summary, '\n');
  return concat(text, options_help(kShellOptions),
                "\nA command that runs keeps its own exit status. 126: blocked. 125: gatesh failed.\n");
}

std::string subcommand_hint(std::string_view word) {
  std::vector<std::string_view> names;
  for (const Subcommand* command : kSubcommands) names.push_back(command->name);
  const auto likely = likely_spelling(word, names);
  return likely ? concat("did you mean `gatesh ", *likely, "`?")
                : "a command goes after -c, and gatesh --help lists the subcommands";
}

}  // namespace gatesh
