#include "runner/commands/commands.h"

#include <getopt.h>

#include "base/files.h"
#include "runner/exit_status.h"
#include "runner/invocation.h"
#include "runner/places.h"

namespace gatesh {
namespace {

constexpr Subcommand kSubcommands[] = {
    {"check", "[--json] [OPTIONS] -c COMMAND", "the verdict and why; runs nothing", check_command},
    {"denied", "[--json]", "recent blocks, and the settings that would end them", denied_command},
    {"approve", "[ID] [--always]", "let a block through once, or for good; the latest by default",
     approve_command},
    {"watch", "[--all]", "commands and verdicts as they come; one key answers a question", watch_command},
    {"mode", "[MODE | --reset]", "show or switch this workspace's mode", mode_command},
    {"log",
     "[--json] [-n N] [--follow] [--here] [--blocked] [--verdict V] [--category C] [--since AGE] [--grep "
     "TEXT]",
     "the audit trail", log_command},
    {"report", "[--format text|markdown|html] [-o FILE] [--all] [--since AGE]",
     "what ran, was blocked, reached and destroyed", report_command},
    {"trust", "[--list] [--revoke] [ENTRY...]", "accept what this repository's settings would loosen",
     trust_command},
    {"rules", "[--json]", "each rule, its last match, and which are broad, shadowed or stale", rules_command},
    {"auto-mode", "config|defaults|critique [--json]",
     "the prose rules in force; the built-in ones; their faults", auto_mode_command},
    {"undo", "[--list [--all]] [--diff] [--json] [ID [PATH...]]", "bring back what a command destroyed",
     undo_command},
    {"ps", "[--json]", "this workspace's sandboxes and jobs", ps_command},
    {"stop", "", "end them", stop_command},
    {"doctor", "[--json]", "try each protection here, and check the settings and clients", doctor_command},
    {"job", "policy|end", "the policy that this CI job has needed; end it and delete its state", job_command},
    {"install", "CLIENT [--managed]", "become this agent's shell and hooks, for you or the whole machine",
     install_command},
    {"uninstall", "CLIENT [--managed]", "put its settings back", uninstall_command},
    {"launch", "CLIENT [ARGUMENT...]", "start it with settings that outrank a repository's", launch_command},
    {"hook", "CLIENT", "answer one of its hooks, on standard input and output", hook_command},
    {"mcp", "[OPTIONS]", "serve the Model Context Protocol on standard input and output", mcp_command},
};

}  // namespace

const Subcommand* find_subcommand(std::string_view name) {
  const auto* found = std::ranges::find(kSubcommands, name, &Subcommand::name);
  return found == std::end(kSubcommands) ? nullptr : found;
}

std::string help_text() {
  std::string text = R"(gatesh stands in for bash: it judges each command, then runs it in a sandbox.

Usage:
  gatesh [OPTIONS] [BASH FLAGS] -c COMMAND [NAME [ARGUMENT...]]
  gatesh [OPTIONS] [BASH FLAGS] [SCRIPT [ARGUMENT...]]
)";
  for (const Subcommand& command : kSubcommands)
    text += concat("  ", trim(concat("gatesh ", command.name, ' ', command.usage)), "\n      ",
                   command.summary, '\n');
  return text + R"(
Options:
  --profile NAME      dev (the default), offline, readonly, ci, or a file of your own
  --mode MODE         auto (the default), manual, acceptEdits or bypassPermissions
  --intent MESSAGE    something that the person said; repeat it, oldest first
  --conversation ID   commands with one ID keep one workspace
  --workspace DIR     the folder that commands may change
  --timeout SECONDS   end the command after this long, with status 124
  --ask tty           ask on the terminal instead of ending the command
  --help, --version

A command that runs keeps its own exit status. 126: blocked, and nothing ran. 125: gatesh failed.
)";
}

bool Arguments::has(std::string_view name) const {
  return std::ranges::any_of(options, [name](const auto& option) { return option.first == name; });
}

std::string Arguments::value(std::string_view name, std::string_view fallback) const {
  for (const auto& [given, text] : options)
    if (given == name) fallback = text;
  return std::string{fallback};
}

Result<Arguments> parse_arguments(const Strings& words, std::initializer_list<OptionName> known,
                                  size_t most_operands) {
  std::vector<OptionName> names{known};
  names.insert(names.end(), {{"workspace", true}, {"conversation", true}});
  std::vector<option> table;
  std::string letters = ":";
  constexpr int kFirstCode = 256;
  for (const OptionName& name : names) {
    const int code = name.letter ? name.letter : kFirstCode + static_cast<int>(table.size());
    table.push_back({name.name, name.takes_value ? required_argument : no_argument, nullptr, code});
    if (name.letter) letters += concat(name.letter, name.takes_value ? ":" : "");
  }
  table.push_back({});

  std::vector<char*> pointers{const_cast<char*>("gatesh")};
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  const auto count = static_cast<int>(pointers.size());
  Arguments arguments;
  optind = 0;
  for (int code = 0;
       (code = ::getopt_long(count, pointers.data(), letters.c_str(), table.data(), nullptr)) != -1;) {
    const auto found = std::ranges::find(table, code, &option::val);
    if (found == table.end())
      return Error{
          .cause = concat(pointers[optind - 1], code == ':' ? " needs a value" : " is not an option here"),
          .remedy = "see gatesh --help"};
    arguments.options.emplace_back(found->name, optarg ? optarg : "");
  }
  arguments.operands.assign(pointers.begin() + optind, pointers.end());
  if (arguments.operands.size() > most_operands)
    return Error{.cause = "unexpected word " + arguments.operands[most_operands],
                 .remedy = "see gatesh --help"};
  return arguments;
}

Result<Places> find_places(const Arguments& arguments) {
  const Environment environment = Environment::of_this_process();
  return find_places(environment, {arguments.value("workspace"),
                                   arguments.value("conversation", clients_conversation(environment))});
}

int print(std::string_view text) {
  const Status written = write_all(STDOUT_FILENO, text);
  return written ? 0 : fail(written.error());
}

}  // namespace gatesh
