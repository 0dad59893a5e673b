// What a client's hooks ask of gatesh: the gate, approvals, the audit log and undo, for each call that the
// agent makes.
#pragma once

#include <optional>
#include <string>

#include "base/gate/tool_call.h"
#include "runner/frontends/clients/conversation.h"
#include "runner/settings/context.h"

namespace gatesh::clients {

using agent_tools::FileUse;
using agent_tools::ToolCall;

struct ToolDecision {
  enum class Kind {
    allow,
    block,   // tell the agent, so that it carries on another way
    dialog,  // have the client ask the person
  };
  Kind kind = Kind::block;
  std::string message;  // the reason, worded for whoever gets it
  // For a tool that reads one file: where it really is, if the path that was given would not find it.
  std::string read_instead;
  bool was_approved = false;  // an approval has just been used up on it
};

// Whether the client can put a question to the person now, and runs the call only after a yes.
enum class Dialog { none, available };

// Enters the folder that the hook was told of, if any, and ties a new conversation to its workspace.
Result<Places> enter_hook_folder(const Environment& environment, const std::string& folder,
                                 const std::string& conversation);

// Likewise, and loads the context.
Result<Context> load_hook_context(const Environment& environment, const std::string& folder,
                                  const std::string& conversation);

// Before a call of one of the client's own tools. Logs it, and keeps what it may change for undo.
Result<ToolDecision> before_tool(const ToolCall& call, const Context& context, Dialog dialog);

// After it has succeeded. Its changes become the agent's own work, and commands see those under /tmp.
Status after_tool(const ToolCall& call, const Context& context);

// Before a command that will reach gatesh as its shell, which judges it again. Logs only a block.
Result<ToolDecision> before_command(std::string_view command, const Context& context, Dialog dialog);

// The gate's answer alone: nothing is recorded, counted or used up.
[[nodiscard]] bool would_allow(const ToolCall& call, const Context& context);
[[nodiscard]] bool would_allow(std::string_view command, const Context& context);

// For the shell: if the client's dialog showed this command, its arrival means that the person said yes.
Status accept_offer(std::string_view command, const Context& context);

}  // namespace gatesh::clients
