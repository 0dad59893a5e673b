// The tasks that poe, pdm, hatch, rye, pipenv, pixi, taskipy, cargo-make and mise keep in TOML.
#include <map>
#include <set>

#include "base/paths.h"
#include "base/toml.h"
#include "classifier/inside/tasks/runners.h"

namespace gatesh::inside::tasks {
namespace {

struct TaskTable {
  std::string_view runner;
  std::string_view file;
  std::string_view keys;  // `*` is hatch's environment
};
constexpr TaskTable kTaskTables[] = {
    {"poe", "pyproject.toml", "tool.poe.tasks"},
    {"poe", "poe_tasks.toml", "tasks"},
    {"pdm", "pyproject.toml", "tool.pdm.scripts"},
    {"rye", "pyproject.toml", "tool.rye.scripts"},
    {"hatch", "hatch.toml", "envs.*.scripts"},
    {"hatch", "pyproject.toml", "tool.hatch.envs.*.scripts"},
    {"pipenv", "Pipfile", "scripts"},
    {"pixi", "pixi.toml", "tasks"},
    {"pixi", "pyproject.toml", "tool.pixi.tasks"},
    {"task", "pyproject.toml", "tool.taskipy.tasks"},
    {"cargo", "Makefile.toml", "tasks"},
    {"mise", "mise.toml", "tasks"},
    {"mise", ".mise.toml", "tasks"},
    {"mise", ".config/mise.toml", "tasks"},
};

class TomlTaskReader {
 public:
  TomlTaskReader(std::string_view runner, std::string folder, Tasks& tasks)
      : runner_{runner}, folder_{std::move(folder)}, tasks_{tasks} {}

  void load(const std::vector<TomlStatement>& statements, const Strings& table) {
    for (const TomlStatement& statement : statements) {
      for (const TomlString& string : statement.strings) {
        Strings keys = statement.keys;
        keys.insert(keys.end(), string.keys.begin(), string.keys.end());
        if (keys.size() <= table.size() || !std::equal(table.begin(), table.end(), keys.begin())) continue;
        const auto inner = std::span{keys}.subspan(table.size() + 1);
        if (!has(inner, "env") && !has(inner, "args"))
          add(known_[keys[table.size()]], inner.empty() ? "" : inner.back(), string);
      }
    }
  }

  [[nodiscard]] bool knows(const std::string& name) const { return known_.contains(name); }

  void run(const std::string& name, const std::string& arguments, int depth) {
    const auto found = known_.find(name);
    if (found == known_.end() || depth > kMaxDepth || !started_.insert(name).second) return;
    const bool has_hooks = is_one_of(runner_, {"pdm", "task"});
    if (has_hooks) run("pre_" + name, "", depth + 1);
    const Task& task = found->second;
    for (const std::string& dependency : task.dependencies) run(dependency, "", depth + 1);
    for (const Line& line : task.lines) {
      const std::string first = line.text.substr(0, line.text.find(' '));
      if (line.may_refer && first != name && knows(first))
        run(first, line.text.substr(first.size()) + arguments, depth + 1);
      else
        add_step(tasks_, with_arguments(line.text, arguments), absolute_path(folder_, task.folder));
    }
    if (has_hooks) run("post_" + name, "", depth + 1);
  }

 private:
  struct Line {
    std::string text;
    bool may_refer = false;  // to another task, by its first word
  };
  struct Task {
    Strings dependencies;
    std::vector<Line> lines;
    std::string folder = ".";
  };

  void add(Task& task, std::string_view key, const TomlString& string) const {
    const std::string text{trim(string.text)};
    const bool is_word = string.in_list && (key == "cmd" || (key.empty() && runner_ == "rye"));
    if (is_word) {
      if (task.lines.empty()) task.lines.emplace_back();
      task.lines.back().text += quoted_words({&text, 1});
    } else if (is_one_of(key, {"deps", "dependencies", "depends", "depends-on", "depends_on", "depends_post",
                               "task"})) {
      task.dependencies.push_back(text.substr(0, text.find(' ')));
    } else if (is_one_of(key, {"cwd", "dir", "working_dir"})) {
      if (!contains(text, "{")) task.folder = text;
    } else if (is_one_of(key, {"sequence", "parallel", "ref", "composite", "chain"})) {
      task.lines.push_back({text, true});
    } else if (is_one_of(key, {"", "cmd", "shell", "run"}) || (key == "script" && runner_ == "cargo")) {
      task.lines.push_back({text, runner_ == "hatch" || (runner_ == "poe" && string.in_list)});
    }
  }

  // They go where `{args}` or `{args:default}` stands, or else at the end.
  static std::string with_arguments(std::string line, const std::string& arguments) {
    const size_t open = line.find("{args");
    const size_t close = line.find('}', open);
    if (close == std::string::npos) return line + arguments;
    const size_t fallback = std::min(line.find(':', open), close - 1) + 1;
    return line.replace(open, close + 1 - open,
                        arguments.empty() ? line.substr(fallback, close - fallback) : arguments);
  }

  std::string_view runner_;
  std::string folder_;
  Tasks& tasks_;
  std::map<std::string, Task> known_;
  std::set<std::string> started_;
};

}  // namespace

Tasks read_toml_tasks(std::string_view runner, const Strings& targets, const Surroundings& setting) {
  Tasks tasks;
  if (targets.empty()) return tasks;
  const std::string& target = targets.front();
  const size_t colon = runner == "hatch" ? target.find(':') : std::string::npos;
  const std::string name = colon == std::string::npos ? target : target.substr(colon + 1);
  const auto given = std::ranges::find(setting.arguments, target);
  Strings arguments{given == setting.arguments.end() ? given : given + 1, setting.arguments.end()};
  std::erase(arguments, "--");

  for (const TaskTable& table : kTaskTables) {
    if (table.runner != runner) continue;
    const auto file = find_task_file({std::string{table.file}}, setting.folder, Search::upward, setting);
    if (!file) continue;
    const auto statements = scan_toml(file->text);
    if (!statements) continue;
    Strings keys;
    for (const std::string_view key : split(table.keys, '.'))
      keys.push_back(key != "*"                   ? std::string{key}
                     : colon == std::string::npos ? "default"
                                                  : target.substr(0, colon));
    TomlTaskReader reader{runner, file->path.substr(0, file->path.size() - table.file.size()), tasks};
    reader.load(*statements, keys);
    if (!reader.knows(name)) continue;
    tasks.file = file->path;
    reader.run(name, quoted_words(arguments), 0);
    break;
  }
  return tasks;
}

}  // namespace gatesh::inside::tasks
