// The subcommands. Each has a file of its own, and a row in commands.cc.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"
#include "base/text.h"

namespace gatesh {

// Each takes the words after its name, and returns the exit status.
int check_command(const Strings& words);
int denied_command(const Strings& words);
int approve_command(const Strings& words);
int watch_command(const Strings& words);
int report_command(const Strings& words);
int mode_command(const Strings& words);
int log_command(const Strings& words);
int trust_command(const Strings& words);
int rules_command(const Strings& words);
int auto_mode_command(const Strings& words);
int undo_command(const Strings& words);
int ps_command(const Strings& words);
int stop_command(const Strings& words);
int doctor_command(const Strings& words);
int job_command(const Strings& words);
int install_command(const Strings& words);
int uninstall_command(const Strings& words);
int launch_command(const Strings& words);
int hook_command(const Strings& words);
int mcp_command(const Strings& words);

struct Subcommand {
  std::string_view name;
  std::string_view usage;
  std::string_view summary;
  int (*run)(const Strings& words);
};

[[nodiscard]] const Subcommand* find_subcommand(std::string_view name);
[[nodiscard]] std::string help_text();

// A subcommand's words, sorted out.
struct Arguments {
  std::vector<std::pair<std::string, std::string>> options;  // long name and value
  Strings operands;

  [[nodiscard]] bool has(std::string_view name) const;
  // The last one given.
  [[nodiscard]] std::string value(std::string_view name, std::string_view fallback = "") const;
};

struct OptionName {
  const char* name;
  bool takes_value = false;
  char letter = 0;
};

// Every subcommand also takes --workspace DIR and --conversation ID.
Result<Arguments> parse_arguments(const Strings& words, std::initializer_list<OptionName> known,
                                  size_t most_operands = 0);

struct Places;
Result<Places> find_places(const Arguments& arguments);

// From whichever of `gatesh log`'s options were given.
struct AuditFilter;
Result<AuditFilter> log_filter(const Arguments& arguments, const Places& places);

// Writes on standard output, and returns the exit status.
int print(std::string_view text);

}  // namespace gatesh
