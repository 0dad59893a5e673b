#include "base/gate/tool_call.h"

namespace gatesh::agent_tools {

Strings ToolCall::words() const {
  constexpr size_t kMostShownArguments = 8;
  constexpr size_t kLongestShownArgument = 200;
  Strings words{tool};
  for (const FileUse& use : files) words.push_back(use.path);
  if (!url.empty()) words.push_back(url);
  for (const Argument& argument : arguments) {
    if (words.size() > kMostShownArguments) break;
    const bool is_long = argument.value.size() > kLongestShownArgument;
    words.push_back(
        concat(argument.name, '=',
               is_long ? concat('(', argument.value.size(), " bytes)") : shell_quote(argument.value)));
  }
  return words;
}

}  // namespace gatesh::agent_tools
