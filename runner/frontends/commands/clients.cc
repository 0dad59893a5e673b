// `gatesh install`, `uninstall`, `launch` and `hook`.
#include "base/files.h"
#include "base/paths.h"
#include "base/settings_file.h"
#include "runner/frontends/clients/installation.h"
#include "runner/frontends/clients/placement.h"
#include "runner/frontends/commands/commands.h"
#include "runner/frontends/shell/load_context.h"
#include "runner/frontends/shell/prompt.h"
#include "runner/settings/added_folders.h"
#include "runner/settings/context.h"
#include "sandbox/launch.h"

namespace gatesh {
namespace {

// The one failing status that every client takes for a block.
constexpr int kExitHookBlocks = 2;
constexpr size_t kMostHookInput = 64 * kMebibyte;
constexpr std::string_view kModelTerms =
    "Claude Code can give a second opinion before a soft block, and on unclear commands that reach other "
    "machines.\n"
    "It sends your rules, your last messages and the questions they answer, the command and its scripts to\n"
    "your provider, with known secrets masked. Each opinion takes seconds and uses your quota.\n";

struct ClientChoice {
  const clients::Client* client = nullptr;
  clients::Installation installation;
};

Result<ClientChoice> choose_client(const Arguments& arguments) {
  ClientChoice choice;
  TRY_ASSIGN(choice.client, clients::find_client(arguments.operands.empty() ? "" : arguments.operands[0]));
  if (arguments.has("managed") && !choice.client->can_be_managed)
    return Error{.cause = concat(choice.client->title, " cannot be wired up for the whole machine"),
                 .remedy = "have each person install without --managed"};
  TRY_ASSIGN(choice.installation,
             clients::find_installation(Environment::of_this_process(), arguments.has("managed")));
  return choice;
}

// Adds to the person's file, so that its comments stay.
Status use_client_as_model(const Places& places, bool is_wanted) {
  const std::string stem = places.config + "/config";
  const std::string file =
      real_path(stem + (!entry_info(stem + ".yaml") && entry_info(stem + ".yml") ? ".yml" : ".yaml"));
  const auto info = entry_info(file);
  TRY_ASSIGN(std::string text, info ? read_file(file) : Result{std::string{}});
  const Setting before = parse_yaml_settings(text, file).value_or({});
  if (before["classifier"]["model"]["api"].value == "client") return {};
  if (!is_wanted && (before["classifier"] || !::isatty(STDIN_FILENO) || !::isatty(STDERR_FILENO) ||
                     !approvals::confirm_on_terminal(concat(kModelTerms, "Turn that on? [y/N] "))))
    return {};
  text += concat(text.empty() || text.ends_with('\n') ? "" : "\n", "classifier:\n  model: {api: client}\n");
  if (before["classifier"] || !parse_yaml_settings(text, file).value_or({})["classifier"]["model"])
    return Error{.cause = concat("gatesh is installed, but cannot add the model to ", file),
                 .remedy = "set `classifier.model` to `{api: client}` there yourself"};
  TRY(replace_file(file, text, info ? info->st_mode & ALLPERMS : 0600));
  print(concat(is_wanted ? kModelTerms : "", "Set `classifier.model` in ", file,
               ". `gatesh doctor` tries it.\n"));
  return {};
}

std::string_view why_not_a_model(std::string_view client) {
  if (client == "codex") return ": Codex CLI cannot be started without its tool for editing files";
  if (client == "gemini")
    return ": with its tools off, Gemini CLI still sends your GEMINI.md, and an empty tool list that "
           "Google's API can refuse";
  if (client == "opencode")
    return ": opencode cannot be started with your provider but without your MCP servers and plugins";
  return ", and not with --managed";
}

Result<int> install_client(const Arguments& arguments) {
  TRY_ASSIGN(const ClientChoice choice, choose_client(arguments));
  const auto& [client, installation] = choice;
  const bool can_be_model = client->name == "claude" && !installation.is_managed;
  if (arguments.has("model") && !can_be_model)
    return Error{.cause = concat("--model is only for claude", why_not_a_model(client->name)),
                 .remedy = "leave it out, or see `classifier.model` for other models"};
  TRY_ASSIGN(const std::string changes, install(*client, installation));
  print(changes.empty() ? concat(client->title, "'s settings need no change.\n") : changes);
  const auto tested = self_test(*client, installation);
  if (!tested)
    return Error{.cause = "the self-test failed: " + tested.error().cause, .remedy = tested.error().remedy};
  for (const std::string& fault : client->find_overrides ? client->find_overrides(installation) : Strings{})
    tell(printable(fault));
  Strings lines{concat("Self-test passed: ", *tested, '.')};
  if (client->rehearse) {
    const clients::Rehearsal rehearsal = client->rehearse(installation);
    if (rehearsal.outcome == clients::Rehearsal::Outcome::failed)
      return Error{.cause = concat("the self-test failed with ", client->title, " itself: ", rehearsal.why),
                   .remedy = std::string{clients::kIfRehearsalFails}};
    lines.push_back(join(describe(rehearsal, client->title), "\n"));
  }
  if (!client->advice.empty()) lines.emplace_back(client->advice);
  const int status = print(join(lines, "\n") + '\n');
  if (can_be_model) TRY(use_client_as_model(installation.places, arguments.has("model")));
  return status;
}

Result<int> uninstall_client(const Arguments& arguments) {
  TRY_ASSIGN(const ClientChoice choice, choose_client(arguments));
  TRY_ASSIGN(const std::string changes, uninstall(*choice.client, choice.installation));
  return print(changes.empty() ? concat("gatesh is not in ", choice.client->title, "'s settings.\n")
                               : changes);
}

// Takes gatesh's own options from before the client's name.
Result<Strings> take_added_folders(Strings& words) {
  Strings folders;
  while (!words.empty() && variable_name(words[0]) == "--add-dir") {
    const bool is_apart = words[0] == "--add-dir";
    folders.emplace_back(!is_apart          ? variable_value(words[0])
                         : words.size() > 1 ? std::string_view{words[1]}
                                            : "");
    if (folders.back().empty()) return Error{.cause = "--add-dir needs a value"};
    words.erase(words.begin(), words.begin() + (is_apart ? 2 : 1));
  }
  return folders;
}

// All that follows the client's name is the client's.
Result<int> launch_client(const Arguments& given) {
  Arguments arguments = given;
  TRY_ASSIGN(const Strings added, take_added_folders(arguments.operands));
  if (arguments.operands == Strings{"--help"}) return print(help_text(kLaunchCommand));
  TRY_ASSIGN(const ClientChoice choice, choose_client(arguments));
  const auto& [client, installation] = choice;
  Strings words{arguments.operands.begin() + 1, arguments.operands.end()};
  Environment environment = installation.environment;
  environment.unset(kLaunchVariable);
  if (!added.empty()) {
    TRY_ASSIGN(const Context context, load_context(environment, {.added = added}, {}));
    TRY(hand_down_added_folders(context.places, environment));
    if (!client->add_folder_option.empty())
      for (const std::string& folder : context.places.added)
        words.insert(words.begin(), concat(client->add_folder_option, '=', folder));
  }
  TRY(place_program(installation));
  if (client->launch_needs_install) TRY(expect_wired(*client, installation));
  if (client->prepare_launch) TRY(client->prepare_launch(installation, words, environment));
  words.emplace(words.begin(), client->name);
  // A relative folder would let a repository bring its own client.
  for (const std::string_view folder : split(environment.get("PATH"), ':'))
    if (const std::string program = concat(folder, '/', client->name);
        folder.starts_with('/') && ::access(program.c_str(), X_OK) == 0 && !is_folder(program))
      return sandbox::execute(program, words, environment);
  return Error{.cause = concat("there is no `", client->name, "` on PATH"),
               .remedy = concat("install ", client->title)};
}

Result<int> answer_client_hook(const Arguments& arguments) {
  TRY_ASSIGN(const clients::Client* client,
             clients::find_client(arguments.operands.empty() ? "" : arguments.operands[0]));
  const auto input = read_all(STDIN_FILENO, kMostHookInput);
  if (!input) return Error{.cause = "cannot read the hook's input: " + input.error().cause};
  return client->answer_hook(*input, Environment::of_this_process());
}

constexpr Option kLaunchOptions[] = {kAddDirOption};
constexpr Option kManagedOption{"managed", "",
                                "for everyone on this machine; needs root, and is for claude only"};
constexpr Option kInstallOptions[] = {kManagedOption,
                                      {"model", "", "also ask claude for second opinions, on your quota"}};
constexpr Option kUninstallOptions[] = {kManagedOption};

}  // namespace

constexpr Subcommand kInstallCommand{
    .name = "install",
    .usage = "CLIENT [--managed] [--model]",
    .summary = "become the shell and hooks of claude, codex, gemini or opencode",
    .options = kInstallOptions,
    .most_operands = 1,
    .refusal_inside = "a client's settings cannot be changed",
    .run = install_client};

constexpr Subcommand kUninstallCommand{.name = "uninstall",
                                       .usage = "CLIENT [--managed]",
                                       .summary = "put that client's settings back",
                                       .options = kUninstallOptions,
                                       .most_operands = 1,
                                       .refusal_inside = "a client's settings cannot be changed",
                                       .run = uninstall_client};

constexpr Subcommand kLaunchCommand{
    .name = "launch",
    .usage = "[--add-dir DIR] CLIENT [ARGUMENT...]",
    .summary = "start that client so that a repository's settings cannot turn gatesh off",
    .options = kLaunchOptions,
    .reads_own_words = true,
    .refusal_inside = "no client can be launched",
    .run = launch_client};

constexpr Subcommand kHookCommand{
    .name = "hook",
    .usage = "CLIENT",
    .summary = "answer one of that client's hooks, on standard input and output",
    .most_operands = 1,
    .failure_status = kExitHookBlocks,
    .run = answer_client_hook};

}  // namespace gatesh
