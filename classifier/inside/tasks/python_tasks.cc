// The environments in tox.ini, and the functions in noxfile.py and Invoke's tasks.py.
#include <algorithm>
#include <utility>

#include "classifier/inside/tasks/runners.h"

namespace gatesh::inside::tasks {
namespace {

bool is_indented_or_blank(std::string_view line) { return line.empty() || line[0] == ' ' || line[0] == '\t'; }

// The function's body, with its first parameter standing for the runner's module.
std::string task_function(std::string_view text, std::string name, std::string_view module) {
  std::ranges::replace(name, '-', '_');
  const std::string head = concat("def ", name, '(');
  const auto lines = lines_of(text);
  auto line = std::ranges::find_if(lines, [&head](std::string_view one) { return one.starts_with(head); });
  if (line == lines.end()) return "";
  const std::string_view parameters = line->substr(head.size());
  std::string code =
      concat("import ", module, " as ", parameters.substr(0, parameters.find_first_of(",:)")), '\n');
  for (++line; line != lines.end() && (is_indented_or_blank(*line) || line->starts_with(')')); ++line)
    code += concat(*line, '\n');
  return code;
}

}  // namespace

Tasks read_tox(const Surroundings& setting) {
  const auto file = find_task_file({"tox.ini"}, setting.folder, Search::upward, setting);
  if (!file) return {};
  Strings sections;
  for (const std::string& list : RunnerArguments{setting.arguments, {"-e"}}.values({"-e"}))
    for (const std::string_view name : split(list, ',')) sections.push_back(concat("[testenv:", name, ']'));
  if (!std::ranges::all_of(sections, [&file](const std::string& one) { return contains(file->text, one); }) ||
      sections.empty())
    sections.emplace_back("[testenv]");
  Tasks tasks{.file = file->path};
  bool is_chosen = false;
  bool in_commands = false;
  std::string command;
  for (std::string_view line : lines_of(file->text)) {
    if (line.starts_with('[')) is_chosen = has(sections, trim(line));
    if (!is_indented_or_blank(line) && !line.starts_with('#')) {
      in_commands = is_chosen && line.starts_with("commands");
      line.remove_prefix(line.find('=') + 1);
    }
    if (!in_commands) continue;
    line = trim(line);
    command += line.substr(line.starts_with("- ") ? 2 : 0);
    if (command.ends_with('\\'))
      command.back() = ' ';
    else
      add_step(tasks, std::exchange(command, {}), file->folder);
  }
  return tasks;
}

Tasks read_python_tasks(std::string_view runner, const Surroundings& setting) {
  const bool is_nox = runner == "nox";
  const auto file =
      find_task_file({is_nox ? "noxfile.py" : "tasks.py"}, setting.folder, Search::upward, setting);
  if (!file) return {};
  Tasks tasks{.file = file->path};
  for (const std::string& name : RunnerArguments{setting.arguments, {}}.operands)
    for (Operation& step :
         read_code("python", task_function(file->text, name, is_nox ? "nox" : "invoke"), setting)
             .value_or(Operations{}))
      if (tasks.steps.size() < kMaxSteps) tasks.steps.push_back(std::move(step));
  return tasks;
}

}  // namespace gatesh::inside::tasks
