// What an MCP tool, or a client's tool of which no more is known, does, as far as its name and arguments
// tell. What a server says of its own tools is not asked, since it may not be true.
#pragma once

#include "classifier/agent_tools/tool_call.h"

namespace gatesh::agent_tools {

struct ServiceUse {
  std::vector<effects::Effect> effects;
  std::vector<FileUse> files;
  Strings words;          // the call as a command line would spell it: "github", "merge", "pr", "12"
  bool is_known = false;  // otherwise the learned screen has its say on the words
  bool only_reads = false;
};

[[nodiscard]] ServiceUse describe_service(const ToolCall& call, const Situation& situation,
                                          const Policy& policy);

}  // namespace gatesh::agent_tools
