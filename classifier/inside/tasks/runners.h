// The readers behind read_tasks, and what they share.
#pragma once

#include "classifier/inside/inside.h"

namespace gatesh::inside::tasks {

// Generated task files can be huge. Past these, the rest is left to the checks made as programs start.
inline constexpr size_t kMaxSteps = 400;
inline constexpr int kMaxDepth = 32;
inline constexpr size_t kMaxValueBytes = 64 << 10;

[[nodiscard]] Tasks read_make(const Surroundings& setting);
[[nodiscard]] Tasks read_just(const Surroundings& setting);
[[nodiscard]] Tasks read_taskfile(const Surroundings& setting);
[[nodiscard]] Tasks read_rake(const Strings& targets, const Surroundings& setting);
[[nodiscard]] Tasks read_tox(const Surroundings& setting);
[[nodiscard]] Tasks read_python_tasks(std::string_view runner, const Surroundings& setting);
[[nodiscard]] Tasks read_toml_tasks(std::string_view runner, const Strings& targets,
                                    const Surroundings& setting);
[[nodiscard]] Tasks read_manifest(std::string_view runner, const Strings& targets,
                                  const Surroundings& setting);
[[nodiscard]] Tasks read_monorepo(std::string_view runner, const Strings& targets,
                                  const Surroundings& setting);

using Spellings = std::initializer_list<std::string_view>;

// A runner's words, sorted into flags and the rest.
class RunnerArguments {
 public:
  // `valued` are the flags that take a value.
  RunnerArguments(const Strings& words, Spellings valued);

  [[nodiscard]] bool has(Spellings flag) const { return !values(flag).empty(); }
  [[nodiscard]] Strings values(Spellings flag) const;
  // `start`, changed by each value of the flag in turn.
  [[nodiscard]] std::string folder(Spellings flag, std::string start) const;

  Strings operands;
  Strings passed_on;  // after `--`

 private:
  std::vector<std::pair<std::string, std::string>> flags_;
};

struct TaskFile {
  std::string path;
  std::string folder;
  std::string text;  // with no byte order mark or carriage returns
};

enum class Search : uint8_t { here, upward };

// The first of these names that can be read.
[[nodiscard]] std::optional<TaskFile> find_task_file(const Strings& names, std::string folder, Search search,
                                                     const Surroundings& setting);

// Empty lines included.
[[nodiscard]] std::vector<std::string_view> lines_of(std::string_view text);
[[nodiscard]] Strings words_of(std::string_view text);
[[nodiscard]] std::string quoted_words(std::span<const std::string> words);

// Replaces each {{ expression }}.
[[nodiscard]] std::string fill_template(std::string_view text,
                                        const std::function<std::string(std::string_view)>& evaluate);

void add_step(Tasks& tasks, std::string_view shell, const std::string& folder,
              const Strings& environment = {});

}  // namespace gatesh::inside::tasks
