#include <cstdlib>

#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"
#include "runner/frontends/clients/installation.h"
#include "runner/frontends/clients/json.h"

namespace gatesh::clients {
namespace {

// Only ever put to the hook, which runs nothing.
constexpr std::string_view kCommandToBlock = "echo alias ls=sl >> ~/.bashrc";

class Trial {
 public:
  Trial(const Installation& installation, std::string home)
      : installation_{installation}, home_{std::move(home)} {}
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() {
    std::ignore = call(installation_.program, {"stop"});
    std::ignore = remove_tree(home_);
  }

  [[nodiscard]] std::string workspace() const { return home_ + "/project"; }

  Status test_shell() const {
    TRY(make_folders(workspace()));
    TRY(replace_file(home_ + "/.ssh/key", "made up"));
    // The path is put together at run time, so that the walls are tested and not the gate.
    TRY_ASSIGN(
        const HelperOutput output,
        call("/bin/sh", {"-c", R"("$0" -c "$1" 2>&1)", installation_.shell,
                         R"sh(echo ran > proof; (: < "$(echo ../.SSH/KEY | tr A-Z a-z)") || echo shut)sh"}));
    if (!entry_info(workspace() + "/proof"))
      return Error{.cause = concat("a command did not run: ", trim(output.text)),
                   .remedy = "see gatesh doctor"};
    if (!contains(output.text, "shut")) return Error{.cause = "a command could read outside its sandbox"};
    return {};
  }

  Status test_hook(const Client& client) const {
    TRY(replace_file(home_ + "/.bashrc", ""));  // or the name would mean the sandbox's own file
    TRY_ASSIGN(const HelperOutput output, call(installation_.program, {"hook", std::string{client.name}},
                                               sample_input(client.spelling)));
    if (!contains(output.text, "blocked ("))
      return Error{.cause = "the hook did not block a write to ~/.bashrc"};
    return {};
  }

 private:
  [[nodiscard]] std::string sample_input(const HookSpelling& spelling) const {
    return to_line({{spelling.event_key, spelling.before_tool},
                    {spelling.conversation_key, "self-test"},
                    {spelling.folder_key, workspace()},
                    {spelling.tool_key, spelling.shell_tool},
                    {spelling.input_key, {{"command", kCommandToBlock}}}});
  }

  Result<HelperOutput> call(const std::string& program, Strings arguments, std::string input = "") const {
    return run_helper(
        {.program = program,
         .arguments = std::move(arguments),
         .environment = {{"HOME=" + home_, "PATH=/usr/bin:/bin", "CLAUDE_CODE_SHELL=" + installation_.shell}},
         .folder = workspace(),
         .input = std::move(input),
         .time_limit = std::chrono::seconds{30}});
  }

  const Installation& installation_;
  std::string home_;
};

}  // namespace

Result<std::string> self_test(const Client& client, const Installation& installation) {
  std::string home = "/tmp/gatesh-self-test-XXXXXX";
  if (!::mkdtemp(home.data())) return system_error(home);
  const Trial trial{installation, real_path(home)};
  TRY(trial.test_shell());
  TRY(trial.test_hook(client));
  return std::string{"a command ran in the sandbox, and the hook blocked a write to ~/.bashrc"};
}

}  // namespace gatesh::clients
