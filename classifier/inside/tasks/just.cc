// Reads a justfile: variables, aliases, imports, and recipes with their parameters and dependencies.
#include <map>
#include <set>
#include <utility>

#include "base/environment.h"
#include "base/paths.h"
#include "classifier/inside/tasks/runners.h"

namespace gatesh::inside::tasks {
namespace {

using JustValues = std::map<std::string, std::string>;

struct JustRecipe {
  Strings parameters;    // as written: `name`, `name="default"`, `*rest`, `$exported`
  Strings dependencies;  // `name` or `(name argument)`, with `&&` before those that run after it
  Strings body;
};

// The first of `wanted` outside quotes and parentheses, or the text's size.
size_t find_bare(std::string_view text, std::string_view wanted) {
  char quote = 0;
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote != 0)
      quote = c == quote ? '\0' : quote;
    else if (depth == 0 && has(wanted, c))
      return i;
    else if (c == '"' || c == '\'' || c == '`')
      quote = c;
    else
      depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
  }
  return text.size();
}

Strings split_bare(std::string_view text, std::string_view separators) {
  Strings pieces;
  while (!text.empty()) {
    const size_t end = find_bare(text, separators);
    if (!trim(text.substr(0, end)).empty()) pieces.emplace_back(trim(text.substr(0, end)));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::string_view unwrapped(std::string_view text) {
  return text.size() < 2 ? text : text.substr(1, text.size() - 2);
}

class JustReader {
 public:
  JustReader(const Surroundings& setting, std::string folder)
      : setting_{setting}, folder_{std::move(folder)} {}

  void read(const TaskFile& file) {
    if (files_.size() > kMaxDepth || !files_.insert(file.path).second) return;
    JustRecipe* recipe = nullptr;
    for (const std::string_view whole : lines_of(file.text)) {
      if (trim(whole).empty()) continue;
      if (whole.front() == ' ' || whole.front() == '\t') {
        if (recipe != nullptr) recipe->body.emplace_back(whole);
        continue;
      }
      const std::string_view line = trim(whole.substr(0, find_bare(whole, "#")));
      if (!line.empty() && line.front() != '[') recipe = read_line(line, file.folder);
    }
  }

  // Operands are settings, then recipes, each followed by as many arguments as it takes.
  void run(std::span<const std::string> words) {
    if (words.empty()) run_recipe(first_, {}, 0);
    while (!words.empty()) {
      const JustRecipe* recipe = find(words.front());
      if (recipe == nullptr) return;
      const bool takes_all =
          !recipe->parameters.empty() && has(std::string_view{"*+"}, recipe->parameters.back().front());
      const size_t count =
          takes_all ? words.size() - 1 : std::min(recipe->parameters.size(), words.size() - 1);
      run_recipe(words.front(), words.subspan(1, count), 0);
      words = words.subspan(1 + count);
    }
  }

  JustValues overrides;
  Tasks tasks;

 private:
  // Returns the recipe that the line opens, if it does.
  JustRecipe* read_line(std::string_view line, const std::string& folder) {
    const size_t colon = find_bare(line, ":");
    Strings head = split_bare(line.substr(0, colon), " \t");
    if (head.empty()) return nullptr;
    if (colon == line.size()) {
      if (head.front().starts_with("import"))
        if (const auto file = find_task_file({evaluate(head.back(), {})}, folder, Search::here, setting_))
          read(*file);
      return nullptr;
    }
    if (line.substr(colon).starts_with(":=")) {
      const std::string_view expression = trim(line.substr(colon + 2));
      if (head.front() == "alias") {
        aliases_[head.back()] = expression;
      } else if (head.front() == "set" && head.size() > 1) {
        if (head.back() == "working-directory") folder_ = absolute_path(folder_, evaluate(expression, {}));
      } else {
        variables_[head.back()] = expression;
        if (head.front() == "export") exported_.push_back(head.back());
      }
      return nullptr;
    }
    const std::string name = head.front().substr(head.front().starts_with('@') ? 1 : 0);
    if (first_.empty()) first_ = name;
    // Recipes for several systems may share a name; all their lines count.
    JustRecipe& recipe = recipes_[name];
    recipe.parameters.assign(head.begin() + 1, head.end());
    recipe.dependencies = split_bare(line.substr(colon + 1), " \t");
    return &recipe;
  }

  const JustRecipe* find(const std::string& name) {
    const auto found = recipes_.find(aliases_.contains(name) ? aliases_[name] : name);
    return found == recipes_.end() ? nullptr : &found->second;
  }

  void run_recipe(const std::string& name, std::span<const std::string> arguments, int depth) {
    const JustRecipe* recipe = find(name);
    if (recipe == nullptr || depth > kMaxDepth || started_.size() > kMaxSteps ||
        !started_.insert(name + quoted_words(arguments)).second)
      return;
    JustValues parameters;
    Strings environment;
    for (const std::string& written : recipe->parameters) {
      const size_t equals = find_bare(written, "=");
      const size_t start = std::min(written.find_first_not_of("*+$"), equals);
      const size_t taken = has(std::string_view{"*+"}, written.front())
                               ? arguments.size()
                               : std::min<size_t>(arguments.size(), 1);
      const std::string parameter = written.substr(start, equals - start);
      parameters[parameter] =
          taken > 0 ? join(arguments.first(taken), " ")
                    : evaluate(written.substr(std::min(equals + 1, written.size())), parameters);
      environment.push_back(concat(parameter, '=', parameters[parameter]));
      arguments = arguments.subspan(taken);
    }
    for (const std::string& variable : exported_)
      environment.push_back(concat(variable, '=', evaluate(variable, {})));

    const auto later = std::ranges::find(recipe->dependencies, "&&");
    for (auto dependency = recipe->dependencies.begin();; ++dependency) {
      if (dependency == later) run_body(recipe->body, parameters, environment);
      if (dependency == recipe->dependencies.end()) return;
      Strings call = split_bare(dependency->starts_with('(') ? unwrapped(*dependency) : *dependency, " \t");
      if (call.empty()) continue;
      for (std::string& argument : std::span{call}.subspan(1)) argument = evaluate(argument, parameters);
      run_recipe(call.front(), std::span{call}.subspan(1), depth + 1);
    }
  }

  void run_body(const Strings& body, const JustValues& parameters, const Strings& environment) {
    if (body.empty()) return;
    const size_t indent = body.front().find_first_not_of(" \t");
    const bool script = trim(body.front()).starts_with("#!");
    std::string text;
    for (const std::string_view line : body) {
      const size_t start = script ? indent : line.find_first_not_of(text.empty() ? " \t@-" : " \t");
      text += fill_template(line.substr(std::min(start, line.size())),
                            [&](std::string_view expression) { return evaluate(expression, parameters); });
      if (script || text.ends_with('\\'))
        text += '\n';
      else
        add_step(tasks, std::exchange(text, ""), folder_, environment);
    }
    // The interpreter on the first line gets the recipe as its script.
    if (script)
      add_step(tasks, concat(trim(body.front()).substr(2), " <<<", shell_quote(text)), folder_, environment);
  }

  std::string evaluate(std::string_view expression, const JustValues& parameters, int depth = 0) {
    expression = trim(expression);
    if (depth > kMaxDepth || ++evaluations_ > 100 * kMaxSteps || expression.starts_with("if "))
      return std::string{kUnknown};
    const size_t joint = find_bare(expression, "+/");
    if (joint < expression.size()) {
      const std::string joined = concat(evaluate(expression.substr(0, joint), parameters, depth + 1),
                                        expression[joint] == '/' ? "/" : "",
                                        evaluate(expression.substr(joint + 1), parameters, depth + 1));
      return joined.size() < kMaxValueBytes ? joined : std::string{kUnknown};
    }
    if (expression.empty() || expression.front() == '"' || expression.front() == '\'')
      return std::string{unwrapped(expression)};
    if (expression.front() == '`') {
      add_step(tasks, concat("output=$( ", unwrapped(expression), "\n)"), folder_);
      return std::string{kUnknown};
    }
    if (const size_t open = expression.find('('); open != std::string_view::npos) {
      Strings arguments = split_bare(unwrapped(expression.substr(open)), ",");
      for (std::string& argument : arguments) argument = evaluate(argument, parameters, depth + 1);
      return call(expression.substr(0, open), arguments);
    }
    const std::string name{expression};
    if (parameters.contains(name)) return parameters.at(name);
    if (overrides.contains(name)) return overrides[name];
    return variables_.contains(name) ? evaluate(variables_[name], {}, depth + 1) : std::string{kUnknown};
  }

  std::string call(std::string_view function, const Strings& arguments) {
    const std::string unknown{kUnknown};
    if (is_one_of(function, {"justfile_directory", "justfile_dir", "source_directory"})) return folder_;
    if (is_one_of(function, {"invocation_directory", "invocation_dir"})) return setting_.folder;
    if (is_one_of(function, {"home_directory", "home_dir"}))
      return setting_.variable("HOME").value_or(unknown);
    if (function == "just_executable") return "just";
    if (arguments.empty()) return std::string{kUnknown};
    if (function.starts_with("env"))
      return setting_.variable(arguments.front()).value_or(arguments.size() > 1 ? arguments[1] : unknown);
    if (function == "quote") return shell_quote(arguments.front());
    return is_one_of(function, {"", "join", "clean", "absolute_path", "trim"}) ? join(arguments, "/")
                                                                               : unknown;
  }

  const Surroundings& setting_;
  std::string folder_;
  std::set<std::string> files_;
  std::map<std::string, JustRecipe> recipes_;
  std::string first_;
  JustValues variables_;  // their expressions
  JustValues aliases_;
  Strings exported_;
  std::set<std::string> started_;
  size_t evaluations_ = 0;
};

}  // namespace

Tasks read_just(const Surroundings& setting) {
  const RunnerArguments arguments{setting.arguments,
                                  {"-f", "--justfile", "-d", "--working-directory", "--shell", "--color",
                                   "-E", "--dotenv-path", "--dotenv-filename"}};
  if (arguments.has({"-n", "--dry-run", "-l", "--list", "-s", "--show", "--summary", "--dump", "--fmt",
                     "--variables", "--evaluate", "-h", "--help", "-V", "--version"}))
    return {};
  Strings names = arguments.values({"-f", "--justfile"});
  if (names.empty()) names = {"justfile", "Justfile", ".justfile", "JUSTFILE"};
  const auto file = find_task_file(names, setting.folder, Search::upward, setting);
  if (!file) return {};
  const bool moved = arguments.has({"-d", "--working-directory"});
  JustReader reader{setting,
                    moved ? arguments.folder({"-d", "--working-directory"}, setting.folder) : file->folder};
  reader.tasks.file = file->path;
  std::span<const std::string> words = arguments.operands;
  for (; !words.empty() && contains(words.front(), "="); words = words.subspan(1))
    reader.overrides[std::string{variable_name(words.front())}] = variable_value(words.front());
  reader.read(*file);
  reader.run(words);
  return std::move(reader.tasks);
}

}  // namespace gatesh::inside::tasks
