// The course of a hook call, for the clients whose hooks cannot put a question to the person. Each client
// only translates: its input into an event, and the outcome into its reply.
#pragma once

#include <string>
#include <vector>

#include "runner/frontends/clients/client.h"
#include "runner/frontends/clients/json.h"
#include "runner/frontends/clients/tool_gate.h"

namespace gatesh::clients {

struct HookEvent {
  enum class Kind {
    start,    // or anything else that needs no answer
    message,  // the person's own
    command,
    before_tool,
    after_tool,
  };
  Kind kind = Kind::start;
  std::string conversation;
  std::string folder;
  std::string text;             // of the message or the command
  std::vector<ToolCall> calls;  // one call of a tool that fetches may name several addresses
};

// What all clients' inputs say alike: whose it is, and whether a command is about to run. Any other input
// comes back as Kind::start, for the client to fill in.
[[nodiscard]] HookEvent read_usual_event(const Json& hook, const HookSpelling& spelling);

// To a message, the ruling allows, and its own message is what the agent should be told.
Result<ToolDecision> rule_on(const HookEvent& event, const Environment& environment);

// One of a client's file tools, under the name that rules know it by.
struct FileTool {
  std::string_view name;
  std::string_view rule_name;
  FileUse::How how;
  std::string_view path_key;  // where it is missing from the input, the tool works on the folder
};

[[nodiscard]] const FileTool* find_file_tool(std::span<const FileTool> tools, std::string_view name);

[[nodiscard]] FileUse file_use(const FileTool& tool, const Json& input, std::string path);

// None of these clients expands `~`.
[[nodiscard]] ToolCall file_call(const FileTool& tool, const Json& input, const std::string& folder);

// Of any other tool, which is judged by its arguments; one named `mcp__SERVER__TOOL` by its name too. The
// `inert` ones are known to open no file and reach no address, whatever they are given.
[[nodiscard]] ToolCall other_call(const std::string& name, const Json& input,
                                  std::span<const std::string_view> inert = {});

// A word for sh, bash and zsh. It has no backslash outside quotes, which Codex's rules could not read.
[[nodiscard]] std::string plainly_quoted(std::string_view text);

[[nodiscard]] FileEdits own_file(std::string file, std::string text);

}  // namespace gatesh::clients
