// Reads a Taskfile: tasks with their dependencies, variables, folders and included files.
#include <yaml-cpp/yaml.h>

#include <map>

#include "base/environment.h"
#include "base/paths.h"
#include "classifier/inside/tasks/runners.h"

namespace gatesh::inside::tasks {
namespace {

using TaskValues = std::map<std::string, std::string>;

YAML::Node field_of(const YAML::Node& node, const std::string& key) {
  return node.IsMap() && node[key] ? node[key] : YAML::Node{};
}

Strings taskfile_names(const std::string& given) {
  if (given.ends_with(".yml") || given.ends_with(".yaml")) return {given};
  Strings names;
  for (const char* name :
       {"Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml", "Taskfile.dist.yml"})
    names.push_back(concat(given, '/', name));
  return names;
}

class TaskfileReader {
 public:
  TaskfileReader(const Surroundings& setting, const TaskFile& file, Tasks& tasks, size_t& work)
      : setting_{setting}, folder_{file.folder}, root_{YAML::Load(file.text)}, tasks_{tasks}, work_{work} {}

  void run(const std::string& name, TaskValues values, int depth) {
    if (depth > kMaxDepth || ++work_ > kMaxSteps) return;
    const YAML::Node task = find(name);
    if (task.IsNull()) return run_included(name, values, depth);
    values.insert({{"ROOT_DIR", folder_}, {"TASKFILE_DIR", folder_}, {"TASK", name}});
    // What the caller gives overrides the file's variables, and the task's own override both.
    const TaskValues given = values;
    read_values(field_of(root_, "vars"), values, given);
    read_values(field_of(task, "vars"), values, {});
    Strings environment;
    for (const YAML::Node& owner : {root_, task})
      for (const auto& entry : field_of(owner, "env"))
        environment.push_back(concat(entry.first.Scalar(), '=', value_of(entry.second, values)));
    const std::string folder = absolute_path(folder_, fill(field_of(task, "dir").Scalar(), values));

    const auto run_step = [&](const YAML::Node& step, bool names_task) {
      const YAML::Node item = field_of(step, "defer").IsNull() ? step : field_of(step, "defer");
      const std::string called = (names_task && item.IsScalar() ? item : field_of(item, "task")).Scalar();
      TaskValues passed = given;
      for (const auto& entry : field_of(item, "vars"))
        passed[entry.first.Scalar()] = value_of(entry.second, values);
      if (!called.empty()) return run(fill(called, values), passed, depth + 1);
      add_step(tasks_, fill((item.IsScalar() ? item : field_of(item, "cmd")).Scalar(), values), folder,
               environment);
    };
    for (const YAML::Node& dependency : field_of(task, "deps")) run_step(dependency, true);
    for (const YAML::Node& check : field_of(task, "status")) run_step(check, false);
    for (const YAML::Node& step : task.IsSequence() ? task : field_of(task, "cmds")) run_step(step, false);
    if (task.IsScalar() || !field_of(task, "cmd").IsNull())
      run_step(task.IsScalar() ? task : field_of(task, "cmd"), false);
  }

 private:
  [[nodiscard]] YAML::Node find(const std::string& name) const {
    for (const auto& entry : field_of(root_, "tasks")) {
      if (entry.first.Scalar() == name) return entry.second;
      for (const YAML::Node& alias : field_of(entry.second, "aliases"))
        if (alias.Scalar() == name) return entry.second;
    }
    return {};
  }

  // `db:reset` is the task `reset` of the file included as `db`.
  void run_included(const std::string& name, const TaskValues& values, int depth) {
    const size_t colon = name.find(':');
    const YAML::Node include = field_of(field_of(root_, "includes"), name.substr(0, colon));
    const std::string path = (include.IsScalar() ? include : field_of(include, "taskfile")).Scalar();
    const auto file =
        path.empty() ? std::nullopt : find_task_file(taskfile_names(path), folder_, Search::here, setting_);
    if (!file) return;
    TaskfileReader reader{setting_, *file, tasks_, work_};
    reader.folder_ = absolute_path(folder_, field_of(include, "dir").Scalar());
    reader.run(colon == std::string::npos ? "default" : name.substr(colon + 1), values, depth + 1);
  }

  void read_values(const YAML::Node& declared, TaskValues& values, const TaskValues& kept) {
    for (const auto& entry : declared)
      if (!kept.contains(entry.first.Scalar())) values[entry.first.Scalar()] = value_of(entry.second, values);
  }

  std::string value_of(const YAML::Node& node, const TaskValues& values) {
    if (node.IsScalar()) return fill(node.Scalar(), values);
    if (const YAML::Node command = field_of(node, "sh"); command.IsScalar())
      add_step(tasks_, concat("output=$( ", fill(command.Scalar(), values), "\n)"), folder_);
    return std::string{kUnknown};
  }

  // Knows {{.NAME}} and {{.NAME | default "text"}}.
  [[nodiscard]] std::string fill(const std::string& text, const TaskValues& values) const {
    return fill_template(text, [&](std::string_view expression) {
      const Strings words = words_of(expression);
      const bool has_default =
          words.size() == 4 && words[2] == "default" && words[3].size() > 1 && words[3].starts_with('"');
      if (!expression.starts_with('.') || (words.size() != 1 && !has_default)) return std::string{kUnknown};
      const std::string name = words[0].substr(1);
      if (values.contains(name)) return values.at(name);
      return setting_.variable(name).value_or(has_default ? words[3].substr(1, words[3].size() - 2)
                                                          : std::string{kUnknown});
    });
  }

  const Surroundings& setting_;
  std::string folder_;
  YAML::Node root_;
  Tasks& tasks_;
  size_t& work_;  // tasks started, in all files
};

}  // namespace

Tasks read_taskfile(const Surroundings& setting) {
  const RunnerArguments arguments{
      setting.arguments, {"-d", "--dir", "-t", "--taskfile", "-C", "--concurrency", "-o", "--output"}};
  if (arguments.has(
          {"-n", "--dry", "-l", "--list", "-a", "--list-all", "--summary", "-h", "--help", "--version"}))
    return {};
  const Strings given = arguments.values({"-t", "--taskfile"});
  const auto file =
      find_task_file(taskfile_names(given.empty() ? "." : given.back()),
                     arguments.folder({"-d", "--dir"}, setting.folder), Search::upward, setting);
  if (!file) return {};
  TaskValues values{{"CLI_ARGS", quoted_words(arguments.passed_on)}, {"USER_WORKING_DIR", setting.folder}};
  Strings names;
  for (const std::string& word : arguments.operands) {
    if (contains(word, "="))
      values[std::string{variable_name(word)}] = variable_value(word);
    else
      names.push_back(word);
  }
  if (names.empty()) names = {"default"};
  Tasks tasks{.file = file->path};
  try {
    size_t work = 0;
    TaskfileReader reader{setting, *file, tasks, work};
    for (const std::string& name : names) reader.run(name, values, 0);
  } catch (const YAML::Exception&) {
    tasks.file.clear();  // the steps found so far still count
  }
  return tasks;
}

}  // namespace gatesh::inside::tasks
