// Tasks that run across a repository's packages: turbo, nx, lerna, lage, `pnpm -r` and `npm --workspaces`.
#include <set>

#include "base/paths.h"
#include "classifier/inside/tasks/manifests.h"

namespace gatesh::inside::tasks {
namespace {

constexpr size_t kMaxPackages = 200;

struct Package {
  std::string name;
  std::string folder;
  std::optional<TaskFile> manifest;
  Manifest targets;  // nx's own
};

struct Wanted {
  Strings tasks;
  Strings packages;           // patterns for names or folders; none means all
  std::string configuration;  // nx's
};

void add_listed(Strings& list, const Strings& words) {
  for (const std::string& word : words)
    for (const std::string_view item : split(word, ',')) list.emplace_back(item);
}

// `nx run app:build:production`, `nx build app`, `nx run-many -t build lint -p app`
Wanted wanted_of_nx(const Strings& words) {
  const RunnerArguments arguments{words,
                                  {"-t", "--target", "--targets", "-p", "--project", "--projects", "-c",
                                   "--configuration", "--base", "--head", "--exclude"}};
  Wanted wanted;
  add_listed(wanted.tasks, arguments.values({"-t", "--target", "--targets"}));
  add_listed(wanted.packages, arguments.values({"-p", "--project", "--projects"}));
  for (const std::string& name : arguments.values({"-c", "--configuration"})) wanted.configuration = name;
  const Strings& operands = arguments.operands;
  if (operands.empty()) return wanted;
  const Strings rest{operands.begin() + 1, operands.end()};
  if (is_one_of(operands[0], {"run-many", "affected"})) {
    // A flag takes every word up to the next flag.
    add_listed(wanted.tasks, rest);
    if (!wanted.packages.empty()) add_listed(wanted.packages, rest);
  } else if (operands[0] != "run") {
    wanted.tasks = {operands[0]};
    add_listed(wanted.packages, rest);
  } else if (const size_t colon = rest.empty() ? std::string::npos : rest[0].find(':');
             colon == std::string::npos) {
    wanted.tasks = rest;
  } else {
    wanted.packages = {rest[0].substr(0, colon)};
    // A target's own name may hold a colon.
    wanted.tasks = {rest[0].substr(colon + 1)};
    if (const size_t last = rest[0].rfind(':'); last > colon) {
      wanted.tasks.push_back(rest[0].substr(colon + 1, last - colon - 1));
      wanted.configuration = rest[0].substr(last + 1);
    }
  }
  return wanted;
}

class MonorepoReader {
 public:
  MonorepoReader(std::string_view runner, const Surroundings& setting) : runner_{runner}, setting_{setting} {}

  Tasks read(const Wanted& wanted) && {
    const auto top =
        find_task_file({"turbo.json", "turbo.jsonc", "nx.json", "lerna.json", "pnpm-workspace.yaml"},
                       setting_.folder, Search::upward, setting_);
    const auto root =
        find_task_file({"package.json"}, top ? top->folder : setting_.folder, Search::upward, setting_);
    if (!root) return {};
    tasks_.file = root->path;
    root_ = root->folder;
    configuration_ = wanted.configuration;
    const Manifest settings =
        manifest_in(root_, runner_ == "nx" ? Strings{"nx.json"} : Strings{"turbo.json", "turbo.jsonc"});
    if (runner_ == "nx" || runner_ == "turbo")
      for (const char* key : {"pipeline", "tasks", "targetDefaults"})
        if (member_of(settings, key).is_object()) defaults_ = member_of(settings, key);
    find_packages();
    for (const std::string& task : wanted.tasks) run_in(wanted.packages, task, 0);
    return std::move(tasks_);
  }

 private:
  [[nodiscard]] Manifest manifest_in(const std::string& folder, const Strings& names) const {
    const auto file = find_task_file(names, folder, Search::here, setting_);
    return file ? parse_manifest(file->text) : Manifest{};
  }

  [[nodiscard]] Strings folder_patterns() const {
    const Manifest package = manifest_in(root_, {"package.json"});
    const Manifest& workspaces = member_of(package, "workspaces");
    Strings patterns = strings_of(workspaces.is_object() ? member_of(workspaces, "packages") : workspaces);
    const std::string listing = setting_.file(root_ + "/pnpm-workspace.yaml").value_or("");
    for (const std::string_view line : lines_of(listing))
      if (Strings words = words_of(line); words.size() > 1 && words[0] == "-") {
        std::erase_if(words[1], [](char letter) { return has(std::string_view{"'\"\r"}, letter); });
        patterns.push_back(std::move(words[1]));
      }
    if (runner_ == "nx" || runner_ == "lerna")
      patterns.insert(patterns.end(), {"*", "apps/**", "libs/**", "packages/**"});
    return patterns;
  }

  // The first is the repository's own. `**` is followed for two levels.
  void find_packages() {
    Strings folders{root_};
    for (const std::string& pattern : folder_patterns()) {
      const size_t stars = pattern.find("**");
      const std::string start = pattern.substr(0, stars);
      for (const std::string& shallow :
           stars == std::string::npos ? Strings{start} : Strings{start + "*", start + "*/*"})
        for (const char* name : {"/package.json", "/project.json"})
          for (const std::string& path : setting_.paths_matching(absolute_path(root_, shallow + name)))
            if (folders.size() < kMaxPackages && !contains(relative_to(path, root_), "node_modules/"))
              add_once(folders, std::string{parent_path(path)});
    }
    for (const std::string& folder : folders) {
      Package& package =
          packages_.emplace_back(Package{std::string{file_name(folder)},
                                         folder,
                                         find_task_file({"package.json"}, folder, Search::here, setting_),
                                         {}});
      const Manifest own = package.manifest ? parse_manifest(package.manifest->text) : Manifest{};
      const Manifest project = runner_ == "nx" ? manifest_in(folder, {"project.json"}) : Manifest{};
      for (const Manifest* source : {&own, &member_of(own, "nx"), &project}) {
        for (const std::string& name : strings_of(member_of(*source, "name"))) package.name = name;
        if (runner_ == "nx" && member_of(*source, "targets").is_object())
          package.targets = member_of(*source, "targets");
      }
    }
  }

  // A pattern that goes by dependencies, tags or commits may pick any package.
  [[nodiscard]] bool is_picked(const Package& package, const Strings& patterns) const {
    const auto picks = [&](std::string_view pattern) {
      return contains(pattern, "...") || pattern.find_first_of("[{!:") != std::string_view::npos ||
             matches_wildcard(pattern, package.name) || matches_wildcard(pattern, file_name(package.name)) ||
             matches_wildcard(absolute_path(root_, pattern), package.folder) ||
             (pattern == "//" && package.folder == root_);
    };
    return patterns.empty() || std::ranges::any_of(patterns, picks);
  }

  // turbo's `web#build` names its package, and `//#build` the repository's own.
  void run_in(const Strings& patterns, const std::string& task, int depth) {
    if (depth > kMaxDepth || !asked_.insert(concat(join(patterns, " "), '\n', task)).second) return;
    if (const size_t sign = task.find('#'); sign != std::string::npos)
      return run_in({task.substr(0, sign)}, task.substr(sign + 1), depth + 1);
    for (const Package& package : packages_) {
      // Its script of the same name usually just starts the runner.
      const bool is_left_out = package.folder == root_ && packages_.size() > 1 && package.targets.is_null() &&
                               !defaults_.contains("//#" + task);
      if (!is_left_out && is_picked(package, patterns) && started_.size() < kMaxPackages * 8)
        run(package, task, depth);
    }
  }

  void run(const Package& package, const std::string& task, int depth) {
    if (!started_.insert(concat(package.folder, '#', task)).second) return;
    const Manifest& target = member_of(package.targets, task);
    for (const Manifest* source :
         {&target, &member_of(defaults_, task), &member_of(defaults_, concat(package.name, '#', task))})
      for (const std::string& first : strings_of(member_of(*source, "dependsOn"))) {
        if (first.starts_with('^'))
          run_in({}, first.substr(1), depth + 1);
        else
          run_in({package.folder}, first, depth + 1);
      }
    if (!add_commands(package, target) && package.manifest)
      add_package_script(tasks_, *package.manifest, task);
  }

  // Those of an nx target, which run at the top unless it says otherwise. False if it has none.
  bool add_commands(const Package& package, const Manifest& target) {
    const std::string chosen = configuration_.empty()
                                   ? join(strings_of(member_of(target, "defaultConfiguration")), "")
                                   : configuration_;
    Strings commands;
    std::string folder;
    for (const Manifest* options :
         {&target, &member_of(target, "options"), &member_of(member_of(target, "configurations"), chosen)}) {
      Strings given = strings_of(member_of(*options, "command"));
      for (const Manifest& item : member_of(*options, "commands"))
        for (std::string& line : strings_of(item.is_object() ? member_of(item, "command") : item))
          given.push_back(std::move(line));
      if (!given.empty()) commands = std::move(given);
      for (const std::string& place : strings_of(member_of(*options, "cwd"))) folder = place;
    }
    for (const std::string& command : commands)
      add_step(tasks_, filled(command, package), absolute_path(root_, filled(folder, package)));
    return !commands.empty();
  }

  [[nodiscard]] std::string filled(std::string text, const Package& package) const {
    const std::pair<std::string_view, std::string_view> settings[] = {
        {"{workspaceRoot}", root_},
        {"{projectRoot}", package.folder == root_ ? "." : relative_to(package.folder, root_)},
        {"{projectName}", package.name}};
    for (const auto& [name, value] : settings)
      for (size_t at = 0; text.size() < kMaxValueBytes && (at = text.find(name, at)) != std::string::npos;
           at += value.size())
        text.replace(at, name.size(), value);
    return text;
  }

  std::string_view runner_;
  const Surroundings& setting_;
  Tasks tasks_;
  std::string root_;
  std::string configuration_;
  Manifest defaults_;  // by task, for every package
  std::vector<Package> packages_;
  std::set<std::string> asked_;
  std::set<std::string> started_;
};

}  // namespace

Tasks read_monorepo(std::string_view runner, const Strings& targets, const Surroundings& setting) {
  const RunnerArguments arguments{setting.arguments, {"-F", "--filter", "--scope"}};
  return MonorepoReader{runner, setting}.read(
      runner == "nx" ? wanted_of_nx(setting.arguments)
                     : Wanted{targets, arguments.values({"-F", "--filter", "--scope"}), ""});
}

}  // namespace gatesh::inside::tasks
