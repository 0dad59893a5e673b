// A call of one of an agent's own tools, in words that belong to no client.
#pragma once

#include <string>
#include <vector>

#include "base/text.h"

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
  void serialize(auto& archive) { archive(how, path, lines_shown); }
};

// One text among a tool's arguments, at any depth, under its nearest key.
struct Argument {
  std::string name;
  std::string value;
  bool is_prose = false;  // its key says so: whatever it spells, the tool does not open it

  void serialize(auto& archive) { archive(name, value, is_prose); }
};

// The `detail` of such a call's write.
inline constexpr std::string_view kInertSkill = "a skill, with no new hook";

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
  // Its address or an argument holds a withheld variable's value, which the judge does not know.
  bool holds_withheld_secret = false;
  bool holds_mask = false;  // its input has the word that stands for a secret in output
  bool is_masked = false;   // it reads one file, and will be given a copy with the secrets masked
  bool keeps_skill_inert =
      false;  // it writes part of a skill or slash command, and adds no hook or permission
  // All of its input, in any one spelling. An approval is for exactly these bytes. Not serialized.
  std::string input;

  // For messages and the log: "Write /etc/hosts".
  [[nodiscard]] Strings words() const;
  [[nodiscard]] std::string text() const { return join(words(), " "); }

  void serialize(auto& archive) {
    archive(tool, files, url, server, operation, arguments, addresses, known_versions, holds_withheld_secret,
            holds_mask, is_masked, keeps_skill_inert);
  }
};

}  // namespace gatesh::agent_tools
