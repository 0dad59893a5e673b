// What a subcommand says of itself. Its words are parsed, and its help, man page and completions are written,
// from this one description.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/exit_status.h"
#include "base/result.h"
#include "base/settings_file.h"
#include "runner/settings/places.h"

namespace gatesh {

struct Option {
  const char* name;
  std::string_view value;  // what the help calls it; empty for a flag
  std::string_view summary;
  char letter = 0;
};

inline constexpr Option kJsonOption{"json", "", "as JSON"};
inline constexpr Option kWorkspaceOption{"workspace", "DIR", "that workspace, instead of the one here"};
inline constexpr Option kConversationOption{"conversation", "ID", "that conversation, in its workspace"};

// A subcommand's words, sorted out.
struct Arguments {
  std::vector<std::pair<std::string, std::string>> options;  // long name and value
  Strings operands;

  [[nodiscard]] bool has(std::string_view name) const;
  // The last one given.
  [[nodiscard]] std::string value(std::string_view name, std::string_view fallback = "") const;
  // The same, to be read and complained of as a setting is.
  [[nodiscard]] Setting setting(std::string_view name, std::string_view fallback = "") const;
  [[nodiscard]] WorkspaceChoice workspace() const;
  // An error if more than one of these options was given.
  Status expect_at_most_one(std::initializer_list<std::string_view> names) const;
};

struct Subcommand {
  static constexpr size_t kAnyNumber = SIZE_MAX;

  std::string_view name;
  std::string_view usage;
  std::string_view summary;
  std::span<const Option> options;
  size_t most_operands = 0;
  // Its words are a shell's or another program's, and all reach it as operands.
  bool reads_own_words = false;
  // "nothing can be approved": a sandbox has a state folder of its own, so inside one it would mislead.
  std::string_view refusal_inside;
  // `gatesh NAME` once ran a script of this name, and somebody may rely on that.
  bool yields_to_script = false;
  int failure_status = kExitFailed;
  Result<int> (*run)(const Arguments&) = nullptr;
};

// Every subcommand also takes --help.
Result<Arguments> parse_arguments(const Subcommand& command, const Strings& words);

[[nodiscard]] std::string help_text(const Subcommand& command);
[[nodiscard]] std::string options_help(std::span<const Option> options);

Result<Places> find_places(const Arguments& arguments);

// The index of an operand among the words that it may be. `what` names it in the error.
Result<size_t> choose_word(std::string_view what, std::string_view given,
                           std::initializer_list<std::string_view> words);

}  // namespace gatesh
