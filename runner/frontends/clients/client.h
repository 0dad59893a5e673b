// What gatesh knows of one agent's client. Each has a folder of its own, and a row in client.cc.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/environment.h"
#include "runner/frontends/clients/rehearsal.h"
#include "runner/frontends/clients/settings/edits.h"
#include "runner/frontends/clients/wrapper.h"
#include "runner/frontends/shell/invocation.h"

namespace gatesh::clients {

// Where gatesh is put for clients to find.
struct Installation {
  Places places;
  Environment environment;
  bool is_managed = false;  // for the whole machine
  std::string program;      // gatesh itself, at a path that stays and that no command can write
  std::string shell;        // the link named `bash`, alone in its folder
};

// How a client's hook input spells a command that is about to run. The usual spellings are Claude Code's,
// which others have taken up.
struct HookSpelling {
  const char* event_key = "hook_event_name";
  const char* conversation_key = "session_id";
  const char* folder_key = "cwd";
  const char* tool_key = "tool_name";
  const char* input_key = "tool_input";
  const char* before_tool = "PreToolUse";
  const char* shell_tool = "Bash";
};

struct Client {
  std::string_view name;   // on the command line, and of its program
  std::string_view title;  // "Claude Code"

  // The edits that wire it up. They must not depend on what has been installed before.
  Result<std::vector<FileEdits>> (*wire)(const Installation&) = nullptr;
  // Answers the hook whose input this is, and returns the exit status. An error becomes status 2, which
  // blocks.
  Result<int> (*answer_hook)(std::string_view input, const Environment&) = nullptr;

  // The rest may be left out.

  // Nothing if the invocation is not this client's wrapper. It is asked about every command, so it must see
  // that at a glance. It may change the environment that the command is judged in and gets.
  Result<std::optional<Unwrapped>> (*unwrap)(const ShellInvocation&, Environment&) = nullptr;
  // Changes the arguments and environment that the client is to be started with.
  Status (*prepare_launch)(const Installation&, Strings& arguments, Environment&) = nullptr;
  // Why it would not use gatesh in this folder, though its edits are in place: a repository's settings, say.
  Strings (*find_overrides)(const Installation&) = nullptr;
  // Drives the installed client, where that can be done without the person's account.
  Rehearsal (*rehearse)(const Installation&) = nullptr;
  HookSpelling spelling;
  std::string_view add_folder_option;  // its own word for --add-dir
  bool can_be_managed = false;         // wired up for the whole machine at once
  bool launch_needs_install = true;    // it cannot be handed gatesh at its start
  std::string_view advice;             // said after a successful install
};

[[nodiscard]] std::span<const Client* const> all_clients();
Result<const Client*> find_client(std::string_view name);

// If the invocation is some client's wrapper, sets its `unwrapped` and the text that bash gets.
Status unwrap(ShellInvocation& invocation, Environment& environment);

}  // namespace gatesh::clients
