// Rake tasks. Their blocks are found by indentation, and read as Ruby.
#include <map>
#include <set>

#include "classifier/inside/tasks/runners.h"

namespace gatesh::inside::tasks {
namespace {

// The names in `task :a, [:x] => [:b, "c:d"] do |t|`: the task's own, then those that it needs.
Strings rake_names_in(std::string_view heading) {
  heading = heading.substr(0, std::min(heading.find(" do"), heading.find('{')));
  std::string plain{heading};
  std::ranges::replace_if(plain, [](char letter) { return contains("\"'[](),=>", {&letter, 1}); }, ' ');
  Strings names;
  for (const std::string& word : words_of(plain)) {
    const size_t begin = word.find_first_not_of(':');
    if (begin != std::string::npos)
      names.push_back(word.substr(begin, word.find_last_not_of(':') + 1 - begin));
  }
  if (!names.empty()) names.erase(names.begin());
  return names;
}

class RakeReader {
 public:
  RakeReader(Surroundings setting, Tasks& tasks) : setting_{std::move(setting)}, tasks_{tasks} {}

  void load(std::string_view text) {
    std::vector<std::pair<size_t, std::string>> namespaces;  // indentation, and the prefix from there on
    Task* open = nullptr;
    size_t open_at = 0;
    for (const std::string_view line : lines_of(text)) {
      const std::string_view code = trim(line);
      if (code.empty() || code.starts_with('#')) continue;
      const size_t indent = line.find_first_not_of(" \t");
      if (open != nullptr && indent > open_at) {
        open->body += concat(line, '\n');
        continue;
      }
      open = nullptr;
      while (!namespaces.empty() && namespaces.back().first >= indent) namespaces.pop_back();
      const std::string_view keyword = code.substr(0, code.find_first_of(" ("));
      if (!is_one_of(keyword, {"task", "multitask", "namespace"})) continue;
      const Strings names = rake_names_in(code);
      if (names.empty() || namespaces.size() > size_t{kMaxDepth}) continue;
      const std::string prefix = namespaces.empty() ? "" : namespaces.back().second;
      if (keyword == "namespace") {
        namespaces.emplace_back(indent, concat(prefix, names[0], ':'));
        continue;
      }
      open = &known_[prefix + names[0]];
      open_at = indent;
      open->prefix = prefix;
      open->needs.insert(open->needs.end(), names.begin() + 1, names.end());
      if (const size_t brace = code.find('{'); brace != std::string_view::npos && code.ends_with('}'))
        open->body += concat(code.substr(brace + 1, code.size() - brace - 2), '\n');
    }
  }

  void run(const std::string& name, int depth) {
    const auto found = known_.find(name);
    if (found == known_.end() || depth > kMaxDepth || !started_.insert(name).second) return;
    const Task& task = found->second;
    for (const std::string& need : task.needs)
      run(known_.contains(task.prefix + need) ? task.prefix + need : need, depth + 1);
    for (Operation& step : read_code("ruby", task.body, setting_).value_or(Operations{})) {
      if (step.folder.empty()) step.folder = setting_.folder;
      if (tasks_.steps.size() < kMaxSteps) tasks_.steps.push_back(std::move(step));
    }
  }

 private:
  struct Task {
    std::string prefix;
    Strings needs;
    std::string body;
  };

  Surroundings setting_;
  Tasks& tasks_;
  std::map<std::string, Task> known_;
  std::set<std::string> started_;
};

}  // namespace

Tasks read_rake(const Strings& targets, const Surroundings& setting) {
  Strings names = RunnerArguments{setting.arguments, {"-f", "--rakefile"}}.values({"-f", "--rakefile"});
  if (names.empty()) names = {"Rakefile", "rakefile", "Rakefile.rb"};
  const auto file = find_task_file(names, setting.folder, Search::upward, setting);
  if (!file) return {};
  Tasks tasks{.file = file->path};
  RakeReader reader{{.folder = file->folder, .variable = setting.variable, .file = setting.file}, tasks};
  reader.load(file->text);
  for (const std::string& target : targets) {
    // By custom, a file is named for its task or namespace.
    const std::string own_file = target.substr(0, target.find_first_of(":[")) + ".rake";
    if (const auto more = find_task_file({"lib/tasks/" + own_file, "rakelib/" + own_file}, file->folder,
                                         Search::here, setting))
      reader.load(more->text);
    reader.run(target.substr(0, target.find('[')), 0);
  }
  return tasks;
}

}  // namespace gatesh::inside::tasks
