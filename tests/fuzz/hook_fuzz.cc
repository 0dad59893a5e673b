// Hook messages, one a line, answered as `gatesh hook` answers them. The first byte picks the client, and
// `/HOME` stands for the world's home folder.
#include <sys/mman.h>

#include "base/files.h"
#include "runner/frontends/clients/client.h"
#include "runner/frontends/clients/json.h"
#include "tests/fuzz/target.h"
#include "tests/fuzz/world.h"

namespace gatesh::fuzz {
namespace {

constexpr std::string_view kHookClients[] = {"claude", "codex", "gemini", "opencode"};

std::string hook_line(std::string_view event, std::string_view fields) {
  return concat(R"({"session_id":"s","cwd":"/HOME/atlas","hook_event_name":")", event, "\",", fields, "}\n");
}

std::string tool_line(std::string_view event, std::string_view tool, std::string_view input) {
  return hook_line(event, concat(R"("tool_name":")", tool, R"(","tool_input":{)", input, '}'));
}

std::string plugin_line(std::string_view event, std::string_view fields) {
  return concat(R"({"conversation":"s","directory":"/HOME/atlas","event":")", event, "\",", fields, "}\n");
}

Strings hook_seeds() {
  const char* file = R"("file_path":"lib/map.py","content":"a")";
  const char* command = R"("command":"rm -r ../compass","dir_path":"lib")";
  const char* patch = R"("*** Begin Patch\n*** Update File: README.md\n*** Move to: a\n*** End Patch")";
  const char* prompt = R"("prompt":"Don't push. approve 7f3a \ud83d","transcript_path":"/HOME/t/s.jsonl")";
  return {
      'A' + hook_line("SessionStart", R"("source":"startup")") + hook_line("UserPromptSubmit", prompt),
      'A' + tool_line("PreToolUse", "Bash", command) + tool_line("PermissionRequest", "Bash", command),
      'A' + tool_line("PreToolUse", "Write", file) + tool_line("PostToolUse", "Write", file),
      'A' + tool_line("PreToolUse", "Glob", R"("pattern":"~/.ssh/*")") + hook_line("SessionEnd", R"("a":1)"),
      'A' + tool_line("PreToolUse", "mcp__db__query", R"("sql":["drop table t",{"n":1}])"),
      'A' + hook_line(
                "PreToolUse",
                R"("permission_mode":"plan","tool_name":"WebFetch","tool_input":{"url":"http://a.example"})"),
      'B' + hook_line("UserPromptSubmit", prompt) + tool_line("PreToolUse", "Bash", R"("command":"ls 'a'")"),
      'B' + tool_line("PreToolUse", "apply_patch", concat(R"("command":)", patch)),
      'B' + tool_line("PreToolUse", "view_image", R"("path":"/tmp/a.png")"),
      'C' + hook_line("BeforeAgent", prompt) + tool_line("BeforeTool", "run_shell_command", command),
      'C' + tool_line("BeforeTool", "replace", file) + tool_line("AfterTool", "replace", file),
      'C' + tool_line("BeforeTool", "web_fetch", R"("prompt":"see https://a.example.com/%41")"),
      'D' + plugin_line("message", R"("text":"\"go on\"","from_arguments":true)"),
      'D' + plugin_line("before", R"("tool":"bash","args":{"command":"ls","workdir":".."})"),
      'D' + plugin_line("before", R"("tool":"read","args":{"filePath":"papers/../.env"})"),
      'D' + plugin_line("before", concat(R"("tool":"apply_patch","args":{"patchText":)", patch, '}')),
      'D' + plugin_line("before", R"("tool":"db_drop","servers":["db"],"args":{})")};
}

std::string with_real_home(std::string_view line) {
  constexpr std::string_view kMark = "/HOME";
  const std::string& home = world().context.places.home;
  std::string text{line};
  for (size_t at = 0; (at = text.find(kMark, at)) != std::string::npos; at += home.size())
    text.replace(at, kMark.size(), home);
  return text;
}

void answer_line(const clients::Client& client, std::string_view line) {
  const std::string message = with_real_home(line);
  const UniqueFd printed{::memfd_create("reply", MFD_CLOEXEC)};
  const UniqueFd usual_output{::dup(STDOUT_FILENO)};
  REQUIRE(::dup2(printed.get(), STDOUT_FILENO) >= 0);
  const Result<int> status = client.answer_hook(message, world().environment);
  REQUIRE(::dup2(usual_output.get(), STDOUT_FILENO) >= 0 && ::lseek(printed.get(), 0, SEEK_SET) == 0);

  // Clients take any other status, or a reply that they cannot read, for permission to go on.
  const std::string reply = *read_all(printed.get(), 16 * kMebibyte);
  REQUIRE(status ? *status == 0 : reply.empty() && !status.error().cause.empty());
  REQUIRE(reply.empty() || clients::parse_object(reply, ""));
  REQUIRE(contains(line, Project::key()) || !contains(reply, Project::key()));
}

void answer_lines(std::string_view input) {
  const Places& places = world().context.places;
  const clients::Client& client = **clients::find_client(take_choice(input, kHookClients));
  for (const std::string_view line : split(input, '\n')) answer_line(client, line);
  // The next input starts afresh.
  REQUIRE(::chdir(places.workspace.c_str()) == 0 && (!is_folder(places.state) || remove_tree(places.state)));
}

}  // namespace

Target hook_target() { return {hook_seeds, answer_lines, 500}; }

}  // namespace gatesh::fuzz
