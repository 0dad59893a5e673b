// Clients wrap the agent's command in shell text of their own. It is recognised by its parsed shape, never by
// searching the text, and only the steps that are known exactly go unjudged.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/fd.h"
#include "base/text.h"

namespace gatesh {
struct Context;
namespace shell {
struct Pipeline;
struct Command;
}  // namespace shell
}  // namespace gatesh

namespace gatesh::clients {

// What stands before the command in a wrapper, and was not recognised.
struct UnknownSteps {
  Strings each;
  std::string judged;           // all of them, joined as in the wrapper
  std::string alone;            // the wrapper up to the command; ends with the operator that leads to it
  std::string wrapper_without;  // the wrapper with only the known steps
  bool is_clients_own = false;  // an agent can type the like of a wrapper, where the client adds none
};

struct Unwrapped {
  // A file that bash finds open under this number, so that no path need lead to it.
  struct Handed {
    int number;
    std::shared_ptr<UniqueFd> file;
  };

  std::string command;  // the agent's: this is judged, shown and logged
  std::string runs;     // the text that bash gets; empty for the wrapper as it came
  std::optional<UnknownSteps> unknown;
  std::vector<Handed> handed;
  // Outside the sandbox, once the command has ended.
  std::function<void(const Context&)> conclude;
};

// The pipeline's one command, unless it has more or is negated or timed.
[[nodiscard]] const shell::Command* lone_command(const shell::Pipeline& pipeline);

// The words of a simple command that has no assignments and no expansions, whatever their quoting.
[[nodiscard]] std::optional<Strings> literal_words(const shell::Command& command);

[[nodiscard]] std::string_view source_of(const shell::Pipeline& pipeline, std::string_view text);

// A file in memory, to be handed over.
[[nodiscard]] std::shared_ptr<UniqueFd> memory_file(std::string_view contents = "");

}  // namespace gatesh::clients
