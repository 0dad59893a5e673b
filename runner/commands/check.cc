#include "runner/commands/commands.h"
#include "runner/exit_status.h"
#include "runner/explain.h"
#include "runner/judged.h"

namespace gatesh {
namespace {

Result<int> check(const Strings& words) {
  const Environment environment = Environment::of_this_process();
  TRY_ASSIGN(const ShellInvocation invocation, parse_invocation(words, environment));
  if (invocation.source == ShellInvocation::Source::standard_input && ::isatty(STDIN_FILENO))
    return Error{.cause = "there is nothing to check", .remedy = "give -c COMMAND, or a script"};
  auto context = load_context(environment, invocation.workspace, invocation.overrides);
  // Nothing would run, and a program that asked for a verdict should get one.
  if (!context && invocation.wants_json)
    std::ignore = print(to_json({.decision = Decision::deny,
                                 .stage = Stage::rule,
                                 .category = "configuration",
                                 .reason = context.error().text()}) +
                        '\n');
  if (!context) return context.error();
  TRY_ASSIGN(const Judged judged, judge_invocation(invocation, *context));
  const Verdict& verdict = judged.verdict;
  for (const std::string& notice : judged.notices) tell(notice);
  const int printed =
      print(invocation.wants_json ? to_json(verdict) + '\n' : explain(verdict, judged.script.text));
  return verdict.decision == Decision::allow ? printed : kExitBlocked;
}

}  // namespace

int check_command(const Strings& words) { return exit_status(check(words)); }

}  // namespace gatesh
