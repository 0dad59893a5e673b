// The text that bash would run for an invocation, wherever it comes from.
#pragma once

#include <string>

#include "base/fd.h"
#include "runner/frontends/shell/invocation.h"
#include "runner/settings/context.h"

namespace gatesh {

struct Script {
  std::string text;
  // A stream can be read only once, so bash gets a copy, under this descriptor number.
  UniqueFd copy;
  int copy_number = -1;
  // A script file that the sandbox would not otherwise see.
  std::string outside_file;
};

// Also puts the invocation's arguments and intents in the context.
Result<Script> read_script(const ShellInvocation& invocation, Context& context);

}  // namespace gatesh
