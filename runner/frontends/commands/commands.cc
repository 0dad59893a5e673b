#include "runner/frontends/commands/commands.h"

#include <unistd.h>

#include <array>

#include "base/files.h"
#include "runner/records/approvals/answer.h"
#include "sandbox/kernel/filter.h"

namespace gatesh {
namespace {

constexpr const Subcommand* kSubcommands[] = {
    &kStatusCommand,    &kCheckCommand,  &kDeniedCommand, &kApproveCommand, &kWatchCommand, &kModeCommand,
    &kDiffCommand,      &kUndoCommand,   &kLogCommand,    &kReportCommand,  &kTrustCommand, &kRulesCommand,
    &kAutoModeCommand,  &kPsCommand,     &kStopCommand,   &kDoctorCommand,  &kJobCommand,   &kInstallCommand,
    &kUninstallCommand, &kLaunchCommand, &kHookCommand,   &kMcpCommand,     &kHelpCommand};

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

const Subcommand* find_subcommand(std::string_view name) {
  const auto* found = std::ranges::find(kSubcommands, name, &Subcommand::name);
  return found == std::end(kSubcommands) ? nullptr : *found;
}

std::optional<std::string_view> likely_subcommand(std::string_view word) {
  std::vector<std::string_view> names;
  for (const Subcommand* command : kSubcommands) names.push_back(command->name);
  return likely_spelling(word, names);
}

// Not what `git diff > diff` leaves.
bool is_script(const std::string& path) {
  const auto info = target_info(path);
  return info && S_ISREG(info->st_mode) &&
         ((info->st_mode & S_IXUSR) != 0 || read_file(path).value_or("").starts_with("#!"));
}

// An agent can leave a file of any name. It must not answer in gatesh's place when somebody asks at a
// terminal or for JSON, nor run in the sandbox under a name that the gate knows as harmless.
bool may_mean_script(const Strings& words) {
  return std::ranges::none_of(std::array{STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}, ::isatty) &&
         !has(words, "--json") && !sandbox::is_inside_sandbox();
}

Result<int> show_help(const Arguments& arguments) {
  if (arguments.operands.empty()) return print(help_text());
  const std::string& name = arguments.operands.front();
  if (const Subcommand* command = find_subcommand(name)) return print(help_text(*command));
  const auto likely = likely_subcommand(name);
  return Error{.cause = "there is no subcommand " + quoted_excerpt(name),
               .remedy = likely ? concat("did you mean `", *likely, "`?") : "`gatesh help` lists them"};
}

}  // namespace

constexpr Subcommand kHelpCommand{.name = "help",
                                  .usage = "[SUBCOMMAND]",
                                  .summary = "the list of subcommands, or all the options of one",
                                  .most_operands = 1,
                                  .yields_to_script = true,
                                  .run = show_help};

const Subcommand* choose_subcommand(const Strings& words) {
  const Subcommand* command = words.empty() ? nullptr : find_subcommand(words.front());
  if (!command || !command->yields_to_script || !is_script(words.front())) return command;
  const bool runs_script = may_mean_script(words);
  tell(concat('`', command->name, "` is both a subcommand and a script here. This is the ",
              runs_script ? "script" : "subcommand", "; `gatesh ./", command->name,
              "` always runs the script."));
  return runs_script ? nullptr : command;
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
  const auto likely = likely_subcommand(word);
  return likely ? concat("did you mean `gatesh ", *likely, "`?")
                : "a command goes after -c, and `gatesh help` lists the subcommands";
}

}  // namespace gatesh
