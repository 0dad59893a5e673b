// `gatesh install`, `uninstall`, `launch` and `hook`.
#include "base/files.h"
#include "runner/approvals/answer.h"
#include "runner/clients/installation.h"
#include "runner/commands/commands.h"
#include "runner/exit_status.h"
#include "sandbox/launch.h"

namespace gatesh {
namespace {

// The one failing status that every client takes for a block.
constexpr int kExitHookBlocks = 2;
constexpr size_t kMostHookInput = 64 * kMebibyte;

struct ClientChoice {
  const clients::Client* client = nullptr;
  clients::Installation installation;
};

Result<ClientChoice> choose_client(const Strings& words) {
  TRY_ASSIGN(const Arguments arguments, parse_arguments(words, {{"managed"}}, 1));
  ClientChoice choice;
  TRY_ASSIGN(choice.client, clients::find_client(arguments.operands.empty() ? "" : arguments.operands[0]));
  TRY_ASSIGN(choice.installation,
             clients::find_installation(Environment::of_this_process(), arguments.has("managed")));
  return choice;
}

Result<int> install_client(const Strings& words) {
  TRY_ASSIGN(const ClientChoice choice, choose_client(words));
  const auto& [client, installation] = choice;
  TRY_ASSIGN(std::string changes, install(*client, installation));
  // Repairing can move a hook to the end of its list, and Codex trusts a hook by its place there.
  TRY_ASSIGN(const std::string settling, install(*client, installation));
  changes += settling;
  print(changes.empty() ? concat(client->title, "'s settings need no change.\n") : changes);
  const auto tested = self_test(*client, installation);
  if (!tested)
    return Error{.cause = "the self-test failed: " + tested.error().cause, .remedy = tested.error().remedy};
  for (const std::string& fault : client->find_overrides ? client->find_overrides(installation) : Strings{})
    tell(printable(fault));
  return print(
      concat("Self-test passed: ", *tested, ".\n", client->advice, client->advice.empty() ? "" : "\n"));
}

Result<int> uninstall_client(const Strings& words) {
  TRY_ASSIGN(const ClientChoice choice, choose_client(words));
  TRY_ASSIGN(const std::string changes, uninstall(*choice.client, choice.installation));
  return print(changes.empty() ? concat("gatesh is not in ", choice.client->title, "'s settings.\n")
                               : changes);
}

// All that follows the client's name is the client's.
Result<int> launch_client(const Strings& words) {
  TRY(approvals::expect_outside_sandbox("no client can be launched"));
  TRY_ASSIGN(const ClientChoice choice, choose_client({words.begin(), words.begin() + !words.empty()}));
  const auto& [client, installation] = choice;
  if (!client->prepare_launch)
    return Error{.cause = concat(client->title, " takes no settings at its start"),
                 .remedy = concat("use `gatesh install ", client->name, '`')};
  Strings arguments{words.begin() + 1, words.end()};
  Environment environment = installation.environment;
  TRY(place_program(installation));
  TRY(client->prepare_launch(installation, arguments, environment));
  arguments.emplace(arguments.begin(), client->name);
  // A relative folder would let a repository bring its own client.
  for (const std::string_view folder : split(environment.get("PATH"), ':'))
    if (const std::string program = concat(folder, '/', client->name);
        folder.starts_with('/') && ::access(program.c_str(), X_OK) == 0 && !is_folder(program))
      return sandbox::execute(program, arguments, environment);
  return Error{.cause = concat("there is no `", client->name, "` on PATH"),
               .remedy = concat("install ", client->title)};
}

Result<int> answer_client_hook(const Strings& words) {
  if (words.size() != 1)
    return Error{.cause = "`gatesh hook` takes a client's name", .remedy = "see gatesh --help"};
  TRY_ASSIGN(const clients::Client* client, clients::find_client(words[0]));
  const auto input = read_all(STDIN_FILENO, kMostHookInput);
  if (!input) return Error{.cause = "cannot read the hook's input: " + input.error().cause};
  return client->answer_hook(*input, Environment::of_this_process());
}

}  // namespace

int install_command(const Strings& words) { return exit_status(install_client(words)); }
int uninstall_command(const Strings& words) { return exit_status(uninstall_client(words)); }
int launch_command(const Strings& words) { return exit_status(launch_client(words)); }

int hook_command(const Strings& words) {
  try {
    const Result<int> status = answer_client_hook(words);
    if (status) return *status;
    fail(status.error());
  } catch (const std::exception& problem) {
    fail({.cause = concat("internal error: ", problem.what())});
  }
  return kExitHookBlocks;
}

}  // namespace gatesh
