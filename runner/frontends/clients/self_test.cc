#include "base/files.h"
#include "runner/frontends/clients/installation.h"
#include "runner/frontends/clients/json.h"
#include "runner/frontends/clients/throwaway_home.h"

namespace gatesh::clients {
namespace {

// Only ever put to the hook, which runs nothing.
constexpr std::string_view kCommandToBlock = "echo alias ls=sl >> ~/.bashrc";

Status test_shell(const ThrowawayHome& home, const Installation& installation) {
  TRY(replace_file(home.path() + "/.ssh/key", "made up"));
  // The path is put together at run time, so that the walls are tested and not the gate.
  TRY_ASSIGN(const HelperOutput output,
             home.run("/bin/sh",
                      {"-c", R"("$0" -c "$1" 2>&1)", installation.shell,
                       R"sh(echo ran > proof; (: < "$(echo ../.SSH/KEY | tr A-Z a-z)") || echo shut)sh"}));
  if (!entry_info(home.workspace() + "/proof"))
    return Error{.cause = concat("a command did not run: ", trim(output.text)),
                 .remedy = "see gatesh doctor"};
  if (!contains(output.text, "shut")) return Error{.cause = "a command could read outside its sandbox"};
  return {};
}

Status test_hook(const ThrowawayHome& home, const Installation& installation, const Client& client) {
  TRY(replace_file(home.path() + "/.bashrc", ""));  // or the name would mean the sandbox's own file
  const HookSpelling& spelling = client.spelling;
  const std::string input = to_line({{spelling.event_key, spelling.before_tool},
                                     {spelling.conversation_key, "self-test"},
                                     {spelling.folder_key, home.workspace()},
                                     {spelling.tool_key, spelling.shell_tool},
                                     {spelling.input_key, {{"command", kCommandToBlock}}}});
  TRY_ASSIGN(const HelperOutput output,
             home.run(installation.program, {"hook", std::string{client.name}}, input));
  if (!contains(output.text, "blocked ("))
    return Error{.cause = "the hook did not block a write to ~/.bashrc"};
  return {};
}

}  // namespace

Result<std::string> self_test(const Client& client, const Installation& installation) {
  ThrowawayHome home{installation};
  TRY(home.make_in("/tmp"));
  TRY(test_shell(home, installation));
  TRY(test_hook(home, installation, client));
  return std::string{"a command ran in the sandbox, and the hook blocked a write to ~/.bashrc"};
}

}  // namespace gatesh::clients
