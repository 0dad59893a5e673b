// A call of one of an agent's own tools, in words that belong to no client. It becomes effects, and from
// there goes through the gate as a command does.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/gate/policy.h"
#include "base/gate/situation.h"
#include "base/gate/verdict.h"
#include "classifier/effects/effect.h"

namespace gatesh::agent_tools {

struct FileUse {
  enum class How {
    list,     // names only
    read,     // a file, or all that a search finds in a folder
    edit,     // makes it, or changes what the agent has seen of it
    rewrite,  // an edit if the conversation knows what it holds, and otherwise a replacement
    replace,  // whatever it held is gone
    remove,
  };
  How how = How::read;
  std::string path;        // as given: absolute, from `~`, or relative to the situation's folder
  size_t lines_shown = 0;  // from its start, by a tool that shows one file

  [[nodiscard]] bool changes() const { return how >= How::edit; }
};

// One text among a tool's arguments, at any depth, under its nearest key.
struct Argument {
  std::string name;
  std::string value;
  bool is_prose = false;  // its key says so: whatever it spells, the tool does not open it
};

// With no files, address, server or arguments, only a rule that names the tool can stop it.
struct ToolCall {
  std::string tool;  // as rules name it: "Write", "WebFetch", "mcp__db__query"
  std::vector<FileUse> files;
  std::string url;
  // For an MCP tool.
  std::string server;
  std::string operation;
  // For any tool of which no more is known.
  std::vector<Argument> arguments;
  Strings addresses;  // the URLs among them
  // What the conversation has read or written whole, as version_of() names it.
  Strings known_versions;
  // All of its input, in any one spelling. An approval is for exactly these bytes.
  std::string input;

  // For messages and the log: "Write /etc/hosts".
  [[nodiscard]] std::string text() const;
};

// The clean path with symlinks followed, as a command in the sandbox would find it.
[[nodiscard]] std::string resolve(std::string_view path, const Situation& situation);

[[nodiscard]] effects::Analysis analyze(const ToolCall& call, const Situation& situation,
                                        const Policy& policy);

// No walls stand behind such a tool, so `bypassPermissions` spares it only what they would have let through.
[[nodiscard]] Verdict judge(const ToolCall& call, const Situation& of_commands, const Policy& policy);

}  // namespace gatesh::agent_tools
