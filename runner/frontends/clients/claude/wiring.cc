// What Claude Code's settings must say for it to use gatesh, and what in a repository's can undo that.
#include "base/files.h"
#include "base/paths.h"
#include "base/settings_file.h"
#include "runner/frontends/clients/claude/claude.h"

namespace gatesh::clients::claude {
namespace {

constexpr const char* kManagedDropIn = "/etc/claude-code/managed-settings.d/gatesh.json";

SettingEdit hook_edit(const Installation& installation, std::string event, std::string_view tools,
                      bool must_succeed) {
  // With `args` no shell stands between the client and gatesh.
  const std::string hook =
      concat(R"({"type": "command", "command": )", quoted_value(installation.program),
             R"(, "args": ["hook", "claude"])", must_succeed ? R"(, "onFailure": "block"})" : "}");
  const std::string matcher = tools.empty() ? "" : concat(R"("matcher": )", quoted_value(tools), ", ");
  return {SettingEdit::Kind::append,
          {"hooks", std::move(event)},
          concat('{', matcher, R"("hooks": [)", hook, "]}")};
}

std::vector<SettingEdit> usual_edits(const Installation& installation) {
  return {{.keys = {"env", "CLAUDE_CODE_SHELL"}, .value = quoted_value(installation.shell)},
          // Its own sandbox cannot start inside gatesh's, and would hide the command in a wrapper of its own.
          {.keys = {"sandbox", "enabled"}, .value = "false"},
          hook_edit(installation, "SessionStart", "", false),
          // A message that gatesh did not hear may have set a boundary.
          hook_edit(installation, "UserPromptSubmit", "", true),
          hook_edit(installation, "PreToolUse", "*", true),
          hook_edit(installation, "PermissionRequest", "*", false),
          hook_edit(installation, "PostToolUse", "Write|Edit|MultiEdit|NotebookEdit|AskUserQuestion", false),
          hook_edit(installation, "DirectoryAdded", "", false),
          hook_edit(installation, "SessionEnd", "", false)};
}

// For settings that outrank a repository's.
std::vector<SettingEdit> outranking_edits(const Installation& installation) {
  std::vector<SettingEdit> edits = usual_edits(installation);
  edits.push_back({.keys = {"env", "CLAUDE_CODE_SHELL_PREFIX"}, .value = quoted_value("")});
  if (installation.is_managed) return edits;
  edits.push_back({.keys = {"disableAllHooks"}, .value = "false"});
  // These choose whose configuration gatesh reads.
  const Places& places = installation.places;
  const auto pin = [&](const char* name, const std::string& usual) {
    const std::string_view set = installation.environment.get(name);
    edits.push_back({.keys = {"env", name}, .value = quoted_value(set.empty() ? usual : set)});
  };
  pin("HOME", places.home);
  pin("XDG_CONFIG_HOME", places.home + "/.config");
  pin("XDG_STATE_HOME", places.home + "/.local/state");
  return edits;
}

Strings repository_settings(const Places& places) {
  Strings files;
  for (const std::string& folder : {places.workspace, places.folder})
    for (const char* name : {"/.claude/settings.json", "/.claude/settings.local.json"})
      if (!folder.empty() && folder != places.home) add_once(files, folder + name);
  return files;
}

// Takes the person's own --settings out of the arguments, since the client heeds only one.
Result<std::string> take_given_settings(Strings& arguments) {
  std::string given;
  for (auto word = arguments.begin(); word != arguments.end() && *word != "--";) {
    const bool is_apart = *word == "--settings" && word + 1 != arguments.end();
    if (is_one_of(*word, {"--bare", "--safe-mode"}))
      return Error{.cause = *word + " turns off the hooks that gatesh needs", .remedy = "leave it out"};
    if (!is_apart && !word->starts_with("--settings=")) {
      ++word;
      continue;
    }
    given = is_apart ? word[1] : std::string{variable_value(*word)};
    word = arguments.erase(word, word + (is_apart ? 2 : 1));
  }
  return given.empty() || trim(given).starts_with('{') ? given : read_file(given);
}

}  // namespace

std::string own_folder(const Environment& environment) {
  const std::string_view home = environment.get("HOME");
  const std::string chosen = expand_home(environment.get("CLAUDE_CONFIG_DIR"), home);
  return absolute_path("/", chosen.starts_with('/') ? chosen : join_path(home, ".claude"));
}

std::string temporary_folder(const Environment& environment) {
  for (const std::string_view name : {"CLAUDE_CODE_TMPDIR", "TMPDIR", "TMP", "TEMP"})
    if (environment.get(name).starts_with('/')) return absolute_path("/", environment.get(name));
  return "/tmp";
}

Result<std::vector<FileEdits>> wire(const Installation& installation) {
  if (installation.is_managed)
    return std::vector{FileEdits{
        .file = kManagedDropIn, .edits = outranking_edits(installation), .may_have_comments = false}};
  return std::vector{FileEdits{.file = own_folder(installation.environment) + "/settings.json",
                               .edits = usual_edits(installation),
                               .may_have_comments = false}};
}

Status prepare_launch(const Installation& installation, Strings& arguments, Environment& /*environment*/) {
  TRY_ASSIGN(std::string given, take_given_settings(arguments));
  FileEdits edits{.file = "--settings", .edits = outranking_edits(installation), .may_have_comments = false};
  TRY_ASSIGN(const std::string settings, make_edits(std::move(given), edits));
  // In a file, since the person's part may hold keys, and anybody can read a command line.
  const std::string file =
      concat(installation.places.state, "/launch/claude-", digest(settings, 16), ".json");
  TRY(replace_file(file, settings));
  arguments.insert(arguments.begin(), {"--settings", file});
  return {};
}

Strings find_overrides(const Installation& installation) {
  Strings faults;
  if (installation.is_managed) return faults;
  Strings files = repository_settings(installation.places);
  const std::string persons = own_folder(installation.environment) + "/settings.json";
  files.push_back(persons);
  for (const std::string& file : files) {
    const Setting settings = read_settings(file).value_or({});
    const auto note = [&](std::string_view what) {
      faults.push_back(
          concat(file, ' ', what, "; take that out, or start Claude Code with `gatesh launch claude`"));
    };
    if (settings["disableAllHooks"].boolean().value_or(false))
      note("turns hooks off, so gatesh does not see the file tools or your messages");
    if (file == persons) continue;
    if (settings["sandbox"]["enabled"].boolean().value_or(false))
      note("turns on Claude Code's own sandbox, which cannot start inside gatesh's");
    for (const char* name :
         {"CLAUDE_CODE_SHELL", "CLAUDE_CODE_SHELL_PREFIX", "HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"})
      if (const Setting& value = settings["env"][name]; value && value.value != installation.shell)
        note(concat("sets ", name, ", which takes commands away from gatesh or its settings"));
  }
  return faults;
}

bool has_other_hooks(const Places& places, const Environment& environment) {
  Strings files = repository_settings(places);
  files.insert(files.end(),
               {own_folder(environment) + "/settings.json", "/etc/claude-code/managed-settings.json"});
  for (const std::string& file : files) {
    const Setting settings = read_settings(file).value_or({});
    for (const Setting& group : settings["hooks"]["PreToolUse"].children)
      for (const Setting& hook : group["hooks"].children)
        if (file_name(hook["command"].value) != "gatesh") return true;
  }
  return false;
}

}  // namespace gatesh::clients::claude
