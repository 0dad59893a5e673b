// Reads a Makefile, and lists the recipes of the goals after those of their prerequisites.
// Every target is taken to be out of date.
#include <set>
#include <utility>

#include "base/paths.h"
#include "classifier/inside/tasks/make_variables.h"

namespace gatesh::inside::tasks {
namespace {

constexpr size_t kMaxIncludes = 64;
constexpr size_t kMaxTargets = 20'000;

struct MakeAssignment {
  std::string name;
  std::string operation;
  std::string text;
};

struct MakeRule {
  Strings prerequisites;
  Strings recipe;
  std::vector<MakeAssignment> assignments;  // for this target alone
};

std::optional<MakeAssignment> as_assignment(std::string_view line) {
  const size_t equals = find_outside_references(line, "=");
  if (equals == std::string_view::npos) return std::nullopt;
  const size_t name_end = line.substr(0, equals).find_last_not_of(":?+!") + 1;
  if (find_outside_references(line.substr(0, name_end), ":") != std::string_view::npos) return std::nullopt;
  return MakeAssignment{.name = std::string{trim(line.substr(0, name_end))},
                        .operation = std::string{line.substr(name_end, equals + 1 - name_end)},
                        .text = std::string{trim(line.substr(equals + 1))}};
}

// Takes the line's first word if it is this one.
bool take_directive(std::string_view& line, std::string_view word) {
  if (!line.starts_with(word) ||
      (line.size() > word.size() && !has(std::string_view{" \t("}, line[word.size()])))
    return false;
  line = trim(line.substr(word.size()));
  return true;
}

// Continued lines are one, with their backslashes still in place.
std::vector<std::string_view> logical_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (const std::string_view line : lines_of(text)) {
    if (!lines.empty() && lines.back().ends_with('\\'))
      lines.back() = {lines.back().data(), line.data() + line.size()};
    else
      lines.push_back(line);
  }
  return lines;
}

std::string joined_without_comment(std::string_view line) {
  std::string joined;
  for (size_t i = 0; i < line.size() && line[i] != '#'; ++i) {
    const bool escape = line[i] == '\\' && i + 1 < line.size() && (line[i + 1] == '\n' || line[i + 1] == '#');
    if (escape) ++i;
    joined += line[i] == '\n' ? ' ' : line[i];
  }
  return joined;
}

class MakeReader {
 public:
  MakeReader(const Setting& setting, const Arguments& arguments)
      : setting_{setting},
        arguments_{arguments},
        folder_{arguments.folder({"-C", "--directory"}, setting.folder)},
        variables_{setting, folder_} {}

  Tasks read() {
    Strings goals = read_operands();
    const Strings files = arguments_.values({"-f", "--file", "--makefile"});
    for (const std::string& text : arguments_.values({"-E", "--eval"})) read_text(text, 0);
    if (files.empty()) include({"GNUmakefile", "makefile", "Makefile"}, 0);
    for (const std::string& file : files) {
      if (file == "-" && setting_.input)
        read_text(*setting_.input, 0);
      else
        include({file}, 0);
    }
    if (goals.empty()) goals = words_of(variables_.value(".DEFAULT_GOAL"));
    add_noted_commands();
    for (const std::string& goal : goals) make(goal, 0);
    return std::move(tasks_);
  }

 private:
  // A condition that cannot be worked out lets both of its branches count.
  struct Branch {
    bool active = true;
    bool settled = false;  // no later branch can be taken
  };

  Strings read_operands() {
    Strings goals;
    for (const Strings* words : {&arguments_.operands, &arguments_.passed_on}) {
      for (const std::string& word : *words) {
        if (const auto assignment = as_assignment(word)) {
          variables_.defined[assignment->name] = {.text = assignment->text, .expanded = false, .fixed = true};
          exported_.insert(assignment->name);
        } else if (word.find_first_not_of("0123456789") != std::string::npos) {  // a number belongs to -j
          goals.push_back(word);
        }
      }
    }
    variables_.defined["MAKECMDGOALS"].text = join(goals, " ");
    return goals;
  }

  void include(const Strings& names, int depth) {
    if (++includes_ > kMaxIncludes) return;
    const auto file = find_task_file(names, folder_, Search::here, setting_);
    if (!file) return;
    if (tasks_.file.empty()) tasks_.file = file->path;
    variables_.assign("MAKEFILE_LIST", "+=", relative_to(file->path, folder_));
    read_text(file->text, depth + 1);
  }

  void read_text(std::string_view text, int depth) {
    if (depth > kMaxDepth) return;
    std::vector<Branch> branches{{}};
    const auto lines = logical_lines(text);
    for (size_t i = 0; i < lines.size(); ++i) {
      if (lines[i].starts_with('\t') && !current_.empty()) {
        if (branches.back().active) add_recipe_line(lines[i].substr(1));
        continue;
      }
      const std::string joined = joined_without_comment(lines[i]);
      std::string_view line = trim(joined);
      if (line.empty() || read_conditional(line, branches)) continue;
      const bool exports = take_directive(line, "export");
      take_directive(line, "override");
      if (take_directive(line, "define")) {
        std::string body;
        while (++i < lines.size() && !trim(lines[i]).starts_with("endef"))
          body += concat(body.empty() ? "" : "\n", lines[i]);
        if (branches.back().active)
          variables_.assign(std::string{line.substr(0, line.find_first_of(" :="))}, "=", body);
      } else if (branches.back().active) {
        read_line(line, exports, depth);
      }
    }
  }

  bool read_conditional(std::string_view line, std::vector<Branch>& branches) {
    if (take_directive(line, "endif")) {
      if (branches.size() > 1) branches.pop_back();
      return true;
    }
    const bool is_else = take_directive(line, "else") && branches.size() > 1;
    const bool negated = line.starts_with("ifn");
    const bool compares = take_directive(line, "ifeq") || take_directive(line, "ifneq");
    const bool tests = compares || take_directive(line, "ifdef") || take_directive(line, "ifndef");
    if (!is_else && !tests) return false;
    if (!is_else) branches.push_back({.settled = !branches.back().active});
    Branch& branch = branches.back();
    branch.active = !branch.settled;
    if (branch.settled || !tests) return true;
    const std::optional<bool> holds =
        compares ? sides_are_equal(line) : !variables_.value(variables_.expand(line)).empty();
    if (holds) branch.active = branch.settled = *holds != negated;
    return true;
  }

  // (a,b) or "a" "b"
  std::optional<bool> sides_are_equal(std::string_view line) {
    if (line.size() < 3) return std::nullopt;
    const bool quoted = line.front() != '(';
    line = line.substr(1, line.size() - 2);
    const size_t middle = find_outside_references(line, quoted ? "\"'" : ",");
    if (middle == std::string_view::npos) return std::nullopt;
    const std::string left = variables_.expand(line.substr(0, middle));
    const std::string right =
        variables_.expand(line.substr(quoted ? line.find_last_of("\"'") + 1 : middle + 1));
    if (!MakeVariables::is_known(left + right)) return std::nullopt;
    return trim(left) == trim(right);
  }

  void read_line(std::string_view line, bool exports, int depth) {
    current_.clear();
    if (const auto assignment = as_assignment(line)) {
      const std::string name = variables_.expand(assignment->name);
      variables_.assign(name, assignment->operation, assignment->text);
      if (exports) exported_.insert(name);
    } else if (exports) {
      exports_all_ = exports_all_ || line.empty();
      for (std::string& name : words_of(variables_.expand(line))) exported_.insert(std::move(name));
    } else if (take_directive(line, "include") || take_directive(line, "-include") ||
               take_directive(line, "sinclude")) {
      for (const std::string& name : words_of(variables_.expand(line))) include({name}, depth);
    } else {
      read_rule(line);
    }
    for (const std::string& text : std::exchange(variables_.evaluated, {})) read_text(text, depth + 1);
  }

  void read_rule(std::string_view line) {
    const size_t colon = find_outside_references(line, ":");
    const Strings targets = words_of(variables_.expand(line.substr(0, colon)));
    if (colon == std::string_view::npos || rules_.size() > kMaxTargets) return;
    std::string_view rest = line.substr(std::min(line.find_first_not_of(':', colon), line.size()));
    const size_t semicolon = find_outside_references(rest, ";");
    std::string_view head = trim(rest.substr(0, semicolon));
    const bool exports = take_directive(head, "export");
    const auto assignment = as_assignment(head);
    if (assignment && exports) exported_.insert(assignment->name);
    const Strings prerequisites = assignment ? Strings{} : words_of(variables_.expand(head));
    for (const std::string& target : targets) {
      MakeRule& rule = rules_[target];
      if (contains(target, "%") && patterns_.size() < kMaxSteps) add_once(patterns_, target);
      if (assignment) {
        rule.assignments.push_back(*assignment);
        continue;
      }
      if (!spend(prerequisites.size())) return;
      rule.prerequisites.insert(rule.prerequisites.end(), prerequisites.begin(), prerequisites.end());
      current_.push_back(&rule);
      if (!target.starts_with('.') && !contains(target, "%"))
        variables_.assign(".DEFAULT_GOAL", "?=", target);
    }
    if (semicolon != std::string_view::npos) add_recipe_line(rest.substr(semicolon + 1));
  }

  void add_recipe_line(std::string_view line) {
    if (!spend(current_.size() * (1 + line.size() / 64))) return;
    for (MakeRule* rule : current_) rule->recipe.emplace_back(line);
  }

  // A rule is copied for each of its targets, and that product has to stop somewhere.
  bool spend(size_t copies) { return (copies_ += copies) < 10 * kMaxTargets; }

  void make(const std::string& target, int depth) {
    if (depth > kMaxDepth || tasks_.steps.size() >= kMaxSteps || !made_.insert(target).second) return;
    const auto found = rules_.find(target);
    MakeRule rule = found == rules_.end() ? MakeRule{} : found->second;
    const std::string stem = rule.recipe.empty() ? add_pattern_rule(target, depth, rule) : "";
    for (const auto& [name, operation, text] : rule.assignments) variables_.assign(name, operation, text);
    for (const std::string& prerequisite : rule.prerequisites) make(prerequisite, depth + 1);
    const std::string all = join(rule.prerequisites, " ");
    const std::pair<const char*, std::string> automatic[] = {
        {"@", target},
        {"<", all.substr(0, all.find(' '))},
        {"^", all},
        {"?", all},
        {"*", stem},
        {"@F", std::string{file_name(target)}},
        {"@D", contains(target, "/") ? target.substr(0, target.rfind('/')) : "."}};
    for (const auto& [name, text] : automatic) variables_.defined[name].text = text;
    run_recipe(rule.recipe);
  }

  // Below the goals, each pattern rule is used once: a thousand objects compile alike.
  std::string add_pattern_rule(const std::string& target, int depth, MakeRule& rule) {
    for (const std::string& pattern : patterns_) {
      const auto stem = stem_of(pattern, target);
      if (!stem || (depth > 0 && (pattern == "%" || !made_.insert(pattern).second))) continue;
      const MakeRule& general = rules_[pattern];
      if (general.recipe.empty()) continue;
      rule.recipe = general.recipe;
      for (const std::string& name : general.prerequisites)
        rule.prerequisites.push_back(with_stem(name, *stem));
      return *stem;
    }
    return "";
  }

  void run_recipe(const Strings& recipe) {
    const bool dry_run =
        arguments_.has({"-n", "--dry-run", "--just-print", "--recon", "-q", "--question", "-t", "--touch"});
    Strings commands;
    for (const std::string& written : recipe) {
      const std::string expanded = variables_.expand(written);
      for (const std::string& text : std::exchange(variables_.evaluated, {}))
        if (const auto set = as_assignment(text)) variables_.assign(set->name, set->operation, set->text);
      for (const std::string_view line : logical_lines(expanded)) {
        const size_t start = std::min(line.find_first_not_of("@-+ \t"), line.size());
        // Make runs a line marked with + even when told only to print.
        if (!dry_run || contains(line.substr(0, start), "+"))
          commands.push_back(variables_.for_shell(line.substr(start)));
      }
    }
    if (rules_.contains(".ONESHELL")) commands = {join(commands, "\n")};
    const Strings entries = commands.empty() ? Strings{} : environment();
    add_noted_commands();
    for (const std::string& command : commands) add_step(tasks_, command, folder_, entries);
  }

  Strings environment() {
    Strings entries;
    if (exports_all_ || rules_.contains(".EXPORT_ALL_VARIABLES"))
      for (const auto& variable : variables_.defined)
        if (variable.first >= "A" && variable.first < "[") exported_.insert(variable.first);
    for (const std::string& name : exported_) {
      if (entries.size() == kMaxSteps) break;
      const std::string value = variables_.value(name);
      entries.push_back(concat(name, '=', MakeVariables::is_known(value) ? value : kUnknown));
    }
    return entries;
  }

  void add_noted_commands() {
    for (; noted_ < variables_.commands.size(); ++noted_)
      add_step(tasks_, concat("output=$( ", variables_.commands[noted_], "\n)"), folder_);
  }

  const Setting& setting_;
  const Arguments& arguments_;
  std::string folder_;
  MakeVariables variables_;
  std::map<std::string, MakeRule> rules_;
  Strings patterns_;
  std::vector<MakeRule*> current_;  // the rules that a recipe line would belong to
  std::set<std::string> exported_;
  bool exports_all_ = false;
  std::set<std::string> made_;
  size_t includes_ = 0;
  size_t copies_ = 0;
  size_t noted_ = 0;
  Tasks tasks_;
};

}  // namespace

Tasks read_make(const Setting& setting) {
  const Arguments arguments{
      setting.arguments,
      {"-C", "--directory", "-f", "--file", "--makefile", "-E", "--eval", "-I", "-o", "-W"}};
  if (arguments.has({"-v", "--version", "-h", "--help"})) return {};
  return MakeReader{setting, arguments}.read();
}

}  // namespace gatesh::inside::tasks
