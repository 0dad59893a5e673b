// Everything that gatesh can be asked to allow, and what is known when it is asked.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <variant>

#include "base/gate/program_start.h"
#include "base/gate/tool_call.h"
#include "runner/authority/judge.h"
#include "runner/records/approvals/approval.h"
#include "runner/settings/context.h"

namespace gatesh {

struct ShellCommand {
  enum class Source : uint8_t {
    agent,
    live_shell,  // one line
    // It comes with every command and the agent did not type it, so neither a mode that asks about each
    // command nor a model is put to it.
    clients_wrapper,
  };

  std::string text;
  Source source = Source::agent;
  bool is_shown = true;   // false if the person is shown other text, in which a span would mean nothing
  bool is_agents = true;  // false if it surely is not, which frees it of the rules on what the agent types

  void serialize(auto& archive) { archive(text, source, is_shown, is_agents); }
};

// A call of one of the client's own tools, which runs outside the sandbox.
struct ToolUse {
  agent_tools::ToolCall call;
  std::optional<Objection> of_walls;  // what the sandbox would have refused a command

  void serialize(auto& archive) { archive(call, call.input, of_walls); }
};

// A path or a host that the sandbox has refused a running command. Only the person can allow it, for a retry.
struct Refused {
  Category category = Category::none;
  std::string reason;
  approvals::Approval needs;

  void serialize(auto& archive) { archive(category, reason, needs); }
};

using Question = std::variant<ShellCommand, ToolUse, ProgramStart, Refused>;

// As against one that comes up within a running command.
[[nodiscard]] inline bool is_whole(const Question& question) {
  return std::holds_alternative<ShellCommand>(question) || std::holds_alternative<ToolUse>(question);
}

enum class Purpose : uint8_t {
  run,    // uses up an approval, and records and counts a block
  relay,  // for a hook whose command the shell will ask about next: records a block, and leaves an approval
  look,   // changes nothing
};

// The command within which a ProgramStart or a Refused comes up. A block that it meets is approved for its
// retry along with what it has now, so that no question comes up twice.
struct Running {
  std::string text;
  Situation situation;
  approvals::Approval approval;
  Grant grant;
  std::set<std::string> cleared_calls;  // see Assessment::calls
  std::set<std::string> settled_calls;
};

struct Hearing {
  const Context& context;
  Judge& judge;
  Purpose purpose = Purpose::run;
  // The context's, unless a running command has changed its folder or its variables.
  const Situation& situation = context.situation;
  const Running* running = nullptr;
  std::function<bool(const std::string& path)> is_made_by_command;
  std::function<std::vector<OwnProcess>()> jobs;
  std::function<bool()> while_waiting;  // see Judge::Witness

  // With no model.
  template <typename Query>
  Result<typename Query::Answer> ask(Query asked) const {
    return judge.ask(std::move(asked), situation, context.config.policy, {.while_waiting = while_waiting});
  }
};

}  // namespace gatesh
