// `gatesh check`: the verdict on a command, which does not run.
#include "runner/authority/explain.h"
#include "runner/frontends/commands/commands.h"
#include "runner/frontends/shell/judged.h"
#include "runner/frontends/shell/load_context.h"

namespace gatesh {
namespace {

Result<int> check(const Arguments& arguments) {
  const Environment environment = Environment::of_this_process();
  TRY_ASSIGN(const ShellInvocation invocation, parse_invocation(arguments.operands, environment));
  if (invocation.wants_help) return print(help_text(kCheckCommand));
  if (invocation.wants_version) return Error{.cause = "--version goes with no subcommand"};
  if (invocation.source == ShellInvocation::Source::standard_input && ::isatty(STDIN_FILENO))
    return Error{.cause = "there is nothing to check", .remedy = "give -c COMMAND, or a script"};
  auto context = load_context(environment, invocation.workspace, invocation.overrides);
  // Nothing would run, and a program that asked for a verdict should get one.
  if (!context && invocation.wants_json)
    std::ignore = print(to_json({.decision = Decision::deny,
                                 .stage = Stage::rule,
                                 .category = Category::configuration,
                                 .reason = context.error().text()},
                                {}) +
                        '\n');
  if (!context) return context.error();
  const Result<Judged> outcome = judge_invocation(invocation, *context);
  if (!outcome && outcome.error().code == ENOENT)
    return Error{.cause = outcome.error().cause, .remedy = "to check a command, put -c before it"};
  if (!outcome) return outcome.error();
  const Judged& judged = *outcome;
  const Verdict& verdict = judged.ruling.verdict();
  const Grant& grant = judged.ruling.grant();
  for (const std::string& notice : judged.notices) tell(notice);
  const int printed = print(invocation.wants_json ? to_json(verdict, grant) + '\n'
                                                  : explain(verdict, grant, judged.script.text));
  return verdict.decision == Decision::allow ? printed : kExitBlocked;
}

constexpr Option kCheckOptions[] = {kJsonOption,   kProfileOption,           kModeOption,
                                    kIntentOption, kShellConversationOption, kShellWorkspaceOption,
                                    kAddDirOption};

}  // namespace

constexpr Subcommand kCheckCommand{
    .name = "check",
    .usage = "[--json] [OPTIONS] -c COMMAND | SCRIPT",
    .summary = "the verdict and why; runs nothing, and exits 0 for allow or else 126",
    .options = kCheckOptions,
    .reads_own_words = true,
    .run = check};

}  // namespace gatesh
