// A command line in bash's form, with gatesh's own options among bash's.
#pragma once

#include <optional>
#include <string>

#include "base/environment.h"
#include "base/result.h"
#include "runner/frontends/clients/wrapper.h"
#include "runner/settings/config.h"
#include "runner/settings/places.h"

namespace gatesh {

struct ShellInvocation {
  // The last two are live shells, which only running one can tell from `standard_input`.
  enum class Source { text, file, standard_input, typed, open_pipe };

  Overrides overrides;
  WorkspaceChoice workspace;
  Strings intents;
  std::optional<uint64_t> timeout;  // milliseconds
  bool asks_on_terminal = false;
  bool wants_json = false;
  bool wants_help = false;
  bool wants_version = false;

  Source source = Source::standard_input;
  bool is_interactive = false;  // -i
  Strings flags;                // bash's own, as given
  Strings operands;             // the command or the script first, unless it is on standard input
  // The start-up file that --rcfile names.
  std::string start_up_file;
  // Set when the text is a client's wrapper around the agent's command.
  std::optional<clients::Unwrapped> unwrapped;

  [[nodiscard]] bool is_live() const { return source == Source::typed || source == Source::open_pipe; }
};

Result<ShellInvocation> parse_invocation(const Strings& words, const Environment& environment);

// The id that an agent's client gives its conversation; empty for none.
[[nodiscard]] std::string_view clients_conversation(const Environment& environment);

}  // namespace gatesh
