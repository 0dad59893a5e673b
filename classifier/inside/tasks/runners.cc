#include "classifier/inside/tasks/runners.h"

#include "base/paths.h"

namespace gatesh::inside {

Tasks read_tasks(std::string_view runner, const Strings& targets, const Surroundings& setting) {
  if (runner == "make") return tasks::read_make(setting);
  if (runner == "just") return tasks::read_just(setting);
  if (runner == "rake") return tasks::read_rake(targets, setting);
  if (runner == "tox") return tasks::read_tox(setting);
  if (is_one_of(runner, {"nox", "invoke", "inv"})) return tasks::read_python_tasks(runner, setting);
  if (is_one_of(runner, {"npm", "deno", "composer"})) return tasks::read_manifest(runner, targets, setting);
  if (is_one_of(runner, {"turbo", "nx", "lerna", "lage"}))
    return tasks::read_monorepo(runner, targets, setting);
  // Taskipy's program has the name of go-task's.
  if (runner == "task")
    if (Tasks found = tasks::read_taskfile(setting); !found.file.empty()) return found;
  return tasks::read_toml_tasks(runner, targets, setting);
}

namespace tasks {

RunnerArguments::RunnerArguments(const Strings& words, Spellings valued) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    const auto next = [&] { return word + 1 == words.end() ? "" : *++word; };
    if (*word == "--") {
      passed_on.assign(word + 1, words.end());
      break;
    }
    if (word->starts_with("--")) {
      const size_t equals = word->find('=');
      const std::string name = word->substr(0, equals);
      flags_.emplace_back(name, equals != std::string::npos ? word->substr(equals + 1)
                                : is_one_of(name, valued)   ? next()
                                                            : "");
    } else if (word->starts_with('-')) {
      for (size_t i = 1; i < word->size(); ++i) {
        auto& [name, value] = flags_.emplace_back(concat('-', (*word)[i]), "");
        if (!is_one_of(name, valued)) continue;
        value = i + 1 < word->size() ? word->substr(i + 1) : next();
        break;
      }
    } else {
      operands.push_back(*word);
    }
  }
}

Strings RunnerArguments::values(Spellings flag) const {
  Strings found;
  for (const auto& [name, value] : flags_)
    if (is_one_of(name, flag)) found.push_back(value);
  return found;
}

std::string RunnerArguments::folder(Spellings flag, std::string start) const {
  for (const std::string& value : values(flag)) start = absolute_path(start, value);
  return start;
}

std::optional<TaskFile> find_task_file(const Strings& names, std::string folder, Search search,
                                       const Surroundings& setting) {
  while (true) {
    for (const std::string& name : names) {
      const std::string path = absolute_path(folder, name);
      std::optional<std::string> text = setting.file(path);
      if (!text) continue;
      if (text->starts_with("\xef\xbb\xbf")) text->erase(0, 3);
      std::erase(*text, '\r');
      return TaskFile{.path = path, .folder = std::string{parent_path(path)}, .text = std::move(*text)};
    }
    if (search == Search::here || folder.size() <= 1) return std::nullopt;
    folder = std::string{parent_path(folder)};
  }
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

Strings words_of(std::string_view text) {
  Strings words;
  for (size_t at = 0; (at = text.find_first_not_of(" \t\n", at)) != std::string_view::npos;) {
    words.emplace_back(text.substr(at, text.find_first_of(" \t\n", at) - at));
    at += words.back().size();
  }
  return words;
}

std::string quoted_words(std::span<const std::string> words) {
  std::string text;
  for (const std::string& word : words) text += ' ' + shell_quote(word);
  return text;
}

std::string fill_template(std::string_view text,
                          const std::function<std::string(std::string_view)>& evaluate) {
  std::string filled;
  while (filled.size() < kMaxValueBytes) {
    const size_t open = text.find("{{");
    const size_t close = text.find("}}", open);
    if (close == std::string_view::npos) break;
    filled += text.substr(0, open);
    filled += evaluate(trim(text.substr(open + 2, close - open - 2)));
    text.remove_prefix(close + 2);
  }
  return filled += text;
}

void add_step(Tasks& tasks, std::string_view shell, const std::string& folder, const Strings& environment) {
  if (trim(shell).empty() || tasks.steps.size() >= kMaxSteps) return;
  add_once(tasks.steps, Operation{.act = Operation::Act::shell,
                                  .target = std::string{shell},
                                  .words = environment,
                                  .folder = folder});
}

}  // namespace tasks
}  // namespace gatesh::inside
