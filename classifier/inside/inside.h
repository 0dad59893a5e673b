// Looks inside what is not shell: programs in other languages, database statements and task files.
// Nothing is run, and files are read only through the Setting. These readers catch mistakes, not disguises:
// what a program works out as it runs is left to the checks made then.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "classifier/effects/effect.h"

namespace gatesh::inside {

// Stands for a piece of text that is known only at run time: "build/…".
inline constexpr std::string_view kUnknown = "…";

struct Operation {
  enum class Act : uint8_t {
    read,          // `target` is a path as written, from `folder`; `access` says how
    write,         // likewise
    remove,        // likewise
    shell,         // `target` is shell text; `words` are NAME=value for it; `access` is load if captured
    spawn,         // `words` are a program and its arguments
    request,       // `target` is a URL or host:port; `detail` is the method
    evaluate,      // runs `sources` as code
    remote_shell,  // lets the host `target` run commands
    database,      // `detail` is the statement's verb, `words` name its objects, `target` is the database
    include,       // `target` is a file of further statements
    service,       // `detail` is an SDK's call, `words` its arguments, `target` its endpoint or profile
    signal,        // `target` is a process
    reveal,        // prints `sources`
  };
  Act act = Act::read;
  std::string target;
  std::string detail;
  Strings words;
  std::string folder;  // where it happens, if not in the Setting's
  effects::Access access = effects::Access::none;
  effects::Harm harm = effects::Harm::none;
  effects::Action action = effects::Action::change;
  // A file is named as written ("-" is standard input), a download by its URL, and output by its command.
  std::vector<effects::Source> sources;
  bool recursive = false;
  bool pattern = false;      // the wildcards in `target` are live
  bool only_folder = false;  // as in an Effect
  bool is_default = false;   // the program may have been given another path in its place

  bool operator==(const Operation&) const = default;
};

using Operations = std::vector<Operation>;

struct Surroundings {
  using Lookup = std::function<std::optional<std::string>(const std::string&)>;

  std::string folder;  // the current one
  Lookup variable = [](const std::string&) { return std::nullopt; };
  Lookup file = [](const std::string&) { return std::nullopt; };  // the text at an absolute path
  std::function<Strings(const std::string&)> paths_matching = [](const std::string&) { return Strings{}; };
  Strings arguments;                 // of the script, or all those of the task runner
  std::string script;                // its path; empty for inline code
  std::optional<std::string> input;  // standard input, if known
};

// "python", "node", "ruby", "perl", "php", "lua", "awk". Nothing for another language.
[[nodiscard]] std::optional<Operations> read_code(std::string_view language, std::string_view code,
                                                  const Surroundings& setting);

// Whether code for a framework's console can be shown to change nothing.
[[nodiscard]] bool only_reads(std::string_view language, std::string_view code);

// "sql", "redis", "mongo": a finding for each statement, reads included. Nothing for another language.
[[nodiscard]] std::optional<Operations> read_statements(std::string_view language, std::string_view text);

struct Tasks {
  std::string file;  // the task file; empty if there is none that can be read
  Operations steps;  // in the order in which they would run
};

// What "make", "just", "task", "npm" (and its kin), "turbo", "nx", "deno" or "composer" would run for these
// targets.
[[nodiscard]] Tasks read_tasks(std::string_view runner, const Strings& targets, const Surroundings& setting);

}  // namespace gatesh::inside
