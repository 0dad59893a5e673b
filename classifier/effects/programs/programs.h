// What each program does: a table where data can say it, and otherwise a handler in this folder.
#pragma once

#include <span>
#include <string_view>

#include "classifier/effects/call.h"

namespace gatesh::effects {

struct Handler {
  std::string_view names;  // "rm|unlink"
  void (*describe)(Call&);
  bool only_reads = false;  // whatever its arguments
};

struct Description {
  const tools::Table* extra = nullptr;  // the person's own, tried first
  const Handler* handler = nullptr;
  const tools::Table* table = nullptr;

  [[nodiscard]] bool is_known() const { return extra != nullptr || handler != nullptr || table != nullptr; }
};

[[nodiscard]] Description describe(std::string_view program, ExtraTables extra);
[[nodiscard]] const Handler* find_builtin(std::string_view name);

// States the effects of a program that is no builtin, known or not.
void run_program(Call& call);

// With `only_if_matched`, does nothing and returns false when no rule of the table matches.
bool apply_table(Call& call, const tools::Table& table, bool only_if_matched = false);

// For a program that nothing describes: it may read the files that its words name, and pass on its input.
void assume_little(Call& call);

// Runs the command for each item, which takes the place of `marker` in its words.
void run_for_each(Call& call, Words command, std::string_view marker, Words items);

struct Copying {
  std::string_view port;
  Depth depth = Depth::single;
  bool deletes = false;  // what the source lacks
  bool removes_sources = false;
  bool keeps_existing = false;
};
// As scp and rsync do: to the last of the paths, any of which may be `host:path`.
void copy_between_machines(Call& call, Words paths, const Copying& copying);

// The output of a filter that only leaves lines out or reorders them.
[[nodiscard]] Value some_lines_of(Call& call, const Value& data);

// `test`, `[` and `[[`, whose `=` takes a pattern.
enum class Comparison : bool { exact, pattern };
[[nodiscard]] Outcome evaluate_test(Walker& walker, const State& state, Words words, Comparison comparison);

// One list for each file here.
[[nodiscard]] std::span<const Handler> builtin_handlers();
[[nodiscard]] std::span<const Handler> variable_handlers();
[[nodiscard]] std::span<const Handler> text_handlers();
[[nodiscard]] std::span<const Handler> filter_handlers();
[[nodiscard]] std::span<const Handler> file_handlers();
[[nodiscard]] std::span<const Handler> find_handlers();
[[nodiscard]] std::span<const Handler> archive_handlers();
[[nodiscard]] std::span<const Handler> git_handlers();
[[nodiscard]] std::span<const Handler> network_handlers();
[[nodiscard]] std::span<const Handler> process_handlers();
[[nodiscard]] std::span<const Handler> wrapper_handlers();
[[nodiscard]] std::span<const Handler> interpreter_handlers();

}  // namespace gatesh::effects
