#include <malloc.h>

#include <unistd.h>

#include "base/exit_status.h"
#include "base/paths.h"
#include "runner/frontends/commands/commands.h"
#include "runner/frontends/shell/run.h"

namespace gatesh {
namespace {

Result<int> dispatch(std::string_view name, const Strings& words) {
  // Memory that is freed is used again, instead of being given back and faulted in anew.
  for (const int threshold : {M_TRIM_THRESHOLD, M_MMAP_THRESHOLD}) ::mallopt(threshold, 4 << 20);
  // Under bash's name, a first word is always a script. A login shell's name starts with a dash.
  const bool is_named_bash = is_one_of(name, {"bash", "-bash"});
  if (const Subcommand* command = is_named_bash ? nullptr : choose_subcommand(words))
    return run_subcommand(*command, {words.begin() + 1, words.end()});
  const Environment environment = Environment::of_this_process();
  TRY_ASSIGN(ShellInvocation invocation, parse_invocation(words, environment));
  // To bash, -h is a flag that is on anyway. Nobody types it for that.
  const bool is_lone_h = !is_named_bash && words.size() == 1 && words[0] == "-h" && ::isatty(STDIN_FILENO);
  if (invocation.wants_help || is_lone_h) return print(help_text());
  if (invocation.wants_version) return print("gatesh " GATESH_VERSION "\n");
  if (invocation.wants_json)
    return Error{.cause = "--json goes with a subcommand", .remedy = "try gatesh check"};
  if (name.starts_with('-')) invocation.flags.insert(invocation.flags.begin(), "--login");
  Result<int> status = run_shell(std::move(invocation), environment);
  if (status && *status == kExitNotFound && !is_named_bash && !words.empty() &&
      words.front().find_first_of("./") == std::string::npos)
    tell(subcommand_hint(words.front()));
  return status;
}

}  // namespace
}  // namespace gatesh

int main(int count, char** words) {
  using namespace gatesh;
  if (count < 1) return kExitFailed;
  return exit_status(guarded([&] { return dispatch(file_name(words[0]), {words + 1, words + count}); }));
}
