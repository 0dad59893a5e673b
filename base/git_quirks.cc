#include "base/git_quirks.h"

#include "base/paths.h"
#include "base/word_list.h"

namespace gatesh::quirks {
namespace {

constexpr std::string_view kHuskyStubs = "/.husky/_";

bool is_gits_own_file(std::string_view path) { return parent_path(path).ends_with("/git-core"); }

bool runs_gits_own_script(const Starter& starter) {
  const std::string line = starter.command_line();
  const auto words = split(line, '\0');
  return words.size() > 1 && is_gits_own_file(words[1]);
}

}  // namespace

bool is_git_hook(std::string_view program) {
  return program.starts_with("pre-") || program.starts_with("post-") || program == "push-to-checkout";
}

bool runs_git_hooks(const Strings& words) {
  // The script is among the first words of its interpreter.
  return std::ranges::any_of(
      std::span{words}.first(std::min<size_t>(words.size(), 3)), [](const std::string& word) {
        return WordList{
                   "lint-staged lint-staged.js nano-staged lefthook overcommit prek pre-commit *pre_commit"}
                   .matches(file_name(word)) ||
               (is_git_hook(file_name(word)) &&
                WordList{"*hooks .husky _"}.matches(file_name(parent_path(word))));
      });
}

std::optional<std::string> git_verb_in_name(std::string_view name, std::string_view called) {
  if ((name != "git" && name != called) || !called.starts_with("git-")) return std::nullopt;
  return std::string{called.substr(4)};
}

bool is_git_at_work(std::string_view name, const Strings& arguments, const Starter& starter) {
  const std::string_view called = arguments.empty() ? "" : file_name(arguments[0]);
  const std::string_view verb = called.starts_with("git-") ? called.substr(4)
                                : arguments.size() > 1     ? std::string_view{arguments[1]}
                                                           : "";
  // The far end of a local remote, which git starts through a shell.
  if (name.starts_with("git") && is_one_of(verb, {"upload-pack", "upload-archive", "receive-pack"}))
    return true;
  // The rest of a verb that is a shell script, such as `git submodule`.
  if (name == "git" && is_one_of(verb, {"submodule--helper", "bisect--helper"}) &&
      runs_gits_own_script(starter))
    return true;
  // Only once `git pull` has fetched can anyone tell which files it would change.
  if (is_one_of(verb, {"merge", "rebase"})) return false;
  if (name != "git" && !name.starts_with("git-") && name != "ssh") return false;
  const std::string parent = starter.program();
  return file_name(parent) == "git" || is_gits_own_file(parent);
}

bool is_left_to_walls(const Strings& words, std::string_view target) {
  return contains(target, concat(kHuskyStubs, '/')) ||
         (words.size() > 1 && words[0] == "git" && words[1] == "config");
}

std::string_view folder_of_hook_code(std::string_view hooks_path) {
  return hooks_path.ends_with(kHuskyStubs) ? parent_path(hooks_path) : hooks_path;
}

bool is_husky_rewriting_stub(std::string_view path, const std::function<std::string()>& program) {
  return parent_path(path).ends_with(kHuskyStubs) && is_one_of(file_name(program()), {"node", "bun"});
}

}  // namespace gatesh::quirks
