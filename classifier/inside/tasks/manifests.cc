#include "classifier/inside/tasks/manifests.h"

#include <set>

#include "base/paths.h"

namespace gatesh::inside::tasks {
namespace {

class ManifestReader {
 public:
  ManifestReader(std::string_view runner, const TaskFile& file, Tasks& tasks)
      : runner_{runner},
        folder_{file.folder},
        tasks_{tasks},
        manifest_(parse_manifest(file.text)),
        scripts_{member_of(manifest_, runner == "deno" ? "tasks" : "scripts")} {}

  // `target` may be a pattern, as in `run-s "lint:*"`.
  void run_with_hooks(const std::string& target, const std::string& arguments) {
    if (!scripts_.is_object()) return;
    if (contains(target, "*")) {
      for (const auto& script : scripts_.items())
        if (!contains(script.key(), "*") && matches_wildcard(target, script.key()))
          run_with_hooks(script.key(), arguments);
      return;
    }
    const bool composer = runner_ == "composer";
    run(composer ? concat("pre-", target, "-cmd") : "pre" + target, "", 0);
    run(target, arguments, 0);
    run(composer ? concat("post-", target, "-cmd") : "post" + target, "", 0);
    if (target == "install" && !composer) run_with_hooks("prepare", "");
  }

 private:
  void run(const std::string& name, const std::string& arguments, int depth) {
    if (depth > kMaxDepth || !started_.insert(name).second) return;
    const Manifest& script = member_of(scripts_, name);
    for (const std::string& dependency : strings_of(member_of(script, "dependencies")))
      run(dependency, "", depth + 1);
    for (const std::string& line : strings_of(script.is_object() ? member_of(script, "command") : script)) {
      if (runner_ == "composer")
        run_composer_line(line + arguments, depth);
      else
        add_step(tasks_, line + arguments, folder_, environment(name));
    }
  }

  // `@name` is another script or a program; `Class::method` is PHP of the project's own.
  void run_composer_line(const std::string& line, int depth) {
    const std::string first = line.substr(0, line.find(' '));
    if (first == "@php" || first == "@composer")
      add_step(tasks_, line.substr(1), folder_);
    else if (first.starts_with('@'))
      run(first.substr(1), line.substr(first.size()), depth + 1);
    else if (!contains(first, "::"))
      add_step(tasks_, line, folder_);
  }

  // Unset, these would be judged as empty in `rm -rf $npm_package_config_out/`.
  [[nodiscard]] Strings environment(const std::string& script) const {
    Strings entries{"npm_lifecycle_event=" + script, "INIT_CWD=" + folder_, "npm_execpath=npm"};
    for (const char* key : {"name", "version"})
      for (const std::string& value : strings_of(member_of(manifest_, key)))
        entries.push_back(concat("npm_package_", key, '=', value));
    for (const auto& item : member_of(manifest_, "config").items())
      if (item.value().is_string())
        entries.push_back(concat("npm_package_config_", item.key(), '=', item.value().get<std::string>()));
    return entries;
  }

  std::string_view runner_;
  std::string folder_;
  Tasks& tasks_;
  Manifest manifest_;
  const Manifest& scripts_;
  std::set<std::string> started_;
};

// The folders that `--workspace` or `--filter` may mean: a path, or a package in one of the usual places.
Strings member_manifests(std::string_view member) {
  const std::string_view name = file_name(member);
  return {concat(member, "/package.json"), concat("packages/", name, "/package.json"),
          concat("apps/", name, "/package.json"), concat("services/", name, "/package.json")};
}

}  // namespace

Manifest parse_manifest(std::string_view text) {
  return Manifest::parse(text, nullptr, /*allow_exceptions=*/false, /*ignore_comments=*/true);
}

const Manifest& member_of(const Manifest& object, const std::string& key) {
  static const Manifest none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

Strings strings_of(const Manifest& value) {
  Strings strings;
  for (const Manifest& item : value)
    if (item.is_string()) strings.push_back(item.get<std::string>());
  return strings;
}

void add_package_script(Tasks& tasks, const TaskFile& package, const std::string& script) {
  ManifestReader{"npm", package, tasks}.run_with_hooks(script, "");
}

Tasks read_manifest(std::string_view runner, const Strings& targets, const Surroundings& setting) {
  const RunnerArguments arguments{setting.arguments, {"-w", "--workspace", "-F", "--filter"}};
  const Strings members = arguments.values({"-w", "--workspace", "-F", "--filter"});
  if (runner == "npm" && members.empty() && arguments.has({"-r", "--recursive", "--workspaces"}))
    return read_monorepo(runner, targets, setting);
  Strings names{"package.json"};
  if (runner == "composer") names = {"composer.json"};
  if (runner == "deno") names = {"deno.json", "deno.jsonc"};

  std::vector<Strings> wanted;
  if (runner == "npm") std::ranges::transform(members, std::back_inserter(wanted), member_manifests);
  Tasks tasks;
  // pnpm's `-w` takes no value, so what seems to be one may be the task.
  if (wanted.empty()) wanted.emplace_back();
  for (Strings& candidates : wanted) {
    if (candidates.empty() || has(targets, parent_path(candidates[0])) || parent_path(candidates[0]) == "run")
      candidates = names;
    const auto file = find_task_file(candidates, setting.folder, Search::upward, setting);
    if (!file) continue;
    tasks.file = file->path;
    ManifestReader reader{runner, *file, tasks};
    for (const std::string& target : targets)
      reader.run_with_hooks(target, quoted_words(arguments.passed_on));
  }
  return tasks;
}

}  // namespace gatesh::inside::tasks
