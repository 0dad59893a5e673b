// Where git and husky get other treatment than the general rules would give them, and why.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"

namespace gatesh::quirks {

// A hook's name says when it runs, and nothing of what it does. So it is not judged by its name.
[[nodiscard]] bool is_git_hook(std::string_view program);

// Whether a process with these words is a git hook, or a program that manages them.
[[nodiscard]] bool runs_git_hooks(const Strings& words);

// `git-push` does what `git push` does. `name` is the program's true name, and `called` its argv[0]'s.
[[nodiscard]] std::optional<std::string> git_verb_in_name(std::string_view name, std::string_view called);

// The process that starts a program. Each is asked for only when it matters.
struct Starter {
  std::function<std::string()> program;       // its real path
  std::function<std::string()> command_line;  // with a zero after each word
};

// What git starts to do its own work was judged with git's own arguments, and is not judged again.
[[nodiscard]] bool is_git_at_work(std::string_view name, const Strings& arguments, const Starter& starter);

// Whether a running command's call is left to the walls, which refuse one change, where the gate would fail
// the whole command. husky sets `core.hooksPath` and writes its stubs during every install, and copes with a
// refusal. A scratch repository's settings are free, and the person's are guarded.
[[nodiscard]] bool is_left_to_walls(const Strings& words, std::string_view target);

// The folder to protect for a `core.hooksPath`. husky's stubs only call the scripts one folder up.
[[nodiscard]] std::string_view folder_of_hook_code(std::string_view hooks_path);

// Once git is set to run husky's stubs they are protected, and a refusal to rewrite them would fail every
// install. They are in place already, so such a change is dropped, and the command is told afterwards.
[[nodiscard]] bool is_husky_rewriting_stub(std::string_view path,
                                           const std::function<std::string()>& program);

}  // namespace gatesh::quirks
