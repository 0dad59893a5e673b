// The git verbs that change the work tree, the index or local history.
#include "base/paths.h"
#include "classifier/effects/programs/git.h"

namespace gatesh::effects {
namespace {

using Op = GitFacts::Op;

// Pathspecs from a file could be anything.
Values pathspecs(const Arguments& arguments, Words given) {
  Values paths{given.begin(), given.end()};
  if (arguments.has("--pathspec-from-file")) paths.push_back(Value::unknown());
  return paths;
}

bool is_dry_run(const GitCall& git, const Arguments& arguments, std::string_view flags = "-n|--dry-run") {
  git.call.invocation.dry_run = git.call.invocation.read_only = arguments.has(flags);
  return git.call.invocation.dry_run;
}

void move_ref(const GitCall& git, const Value& ref, const Value& to) {
  git.emit(Op::move_ref, Action::discard, Values{ref, to});
}

void reset(const GitCall& git) {
  const Arguments arguments = git.parse("--pathspec-from-file");
  if (!arguments.has("--hard|--merge|--keep")) return;
  if (!arguments.has("--keep")) git.emit(Op::discard, Action::discard);
  if (!arguments.positional.empty() && arguments[0] != "HEAD")
    move_ref(git, Value::of("HEAD"), arguments.positional[0]);
}

void switch_to(const GitCall& git, const Value& branch, bool is_new) {
  git.emit(Op::switch_branch, Action::change, {&branch, 1}).git.create = is_new;
  git.remember("branch", branch.is("-") ? "" : branch.text);
}

void check_out(const GitCall& git) {
  const bool is_switch = git.verb == "switch";
  const Arguments arguments = git.parse(is_switch ? "-c|-C|--create|--force-create|--orphan|--conflict"
                                                  : "-b|-B|--orphan|--conflict|--pathspec-from-file");
  const Value* created = arguments.value("-b|-B|-c|-C|--create|--force-create|--orphan");
  const bool is_forced = std::ranges::any_of(arguments.flags, [](const Arguments::Flag& flag) {
    return flag.name == "-f" ||
           (flag.name.size() > 3 && (std::string_view{"--force"}.starts_with(flag.name) ||
                                     std::string_view{"--discard-changes"}.starts_with(flag.name)));
  });
  const Words operands = arguments.positional;
  size_t first_path =
      is_switch || created != nullptr ? operands.size() : std::min(arguments.dashes, operands.size());
  if (!is_switch && created == nullptr && arguments.dashes >= operands.size() && !operands.empty()) {
    // Without `--`, a word is a path if such a file exists, or if it is a pattern.
    const bool is_path = git.call.type_of(operands[0]) != Disk::Type::absent ||
                         operands[0].text.find_first_of("*:") != std::string::npos ||
                         operands[0].text.starts_with('.') || arguments.has("--ours|--theirs|-p|--patch");
    first_path = is_path ? 0 : 1;
  }
  const Values paths = pathspecs(arguments, operands.subspan(first_path));
  if (!paths.empty()) {
    git.emit(Op::discard, Action::discard, {}, paths).git.keeps_index = first_path == 0;
    return;
  }
  if (is_forced) git.emit(Op::discard, Action::discard);
  if (created != nullptr && !operands.empty() && arguments.value("-B|-C") != nullptr)
    move_ref(git, *created, operands[0]);
  if (created != nullptr && operands.empty() && arguments.value("-B|-C") != nullptr)
    move_ref(git, *created, Value::of("HEAD"));
  if (created != nullptr || !operands.empty())
    switch_to(git, created != nullptr ? *created : operands[0], created != nullptr);
}

void restore(const GitCall& git) {
  const Arguments arguments = git.parse("-s|--source|--pathspec-from-file");
  const Values paths = pathspecs(arguments, arguments.positional);
  const bool is_staged = arguments.has("-S|--staged");
  if ((!is_staged || arguments.has("-W|--worktree")) && !paths.empty())
    git.emit(Op::discard, Action::discard, {}, paths).git.keeps_index = !is_staged;
}

void remove_tracked(const GitCall& git) {
  const Arguments arguments = git.parse("--pathspec-from-file");
  if (is_dry_run(git, arguments) || arguments.has("--cached")) return;
  // Unless forced, git refuses to remove what it could not bring back.
  git.emit(arguments.has("-f|--force") ? Op::discard : Op::none, Action::remove, {},
           pathspecs(arguments, arguments.positional));
}

void move_tracked(const GitCall& git) {
  const Arguments arguments = git.parse();
  const Words paths = arguments.positional;
  if (is_dry_run(git, arguments) || paths.size() < 2) return;
  git.emit(Op::none, Action::edit, paths.last(1), paths.first(paths.size() - 1));
}

void read_tree(const GitCall& git) {
  const Arguments arguments = git.parse("--prefix");
  if (git.verb == "read-tree" ? arguments.has("--reset") && arguments.has("-u")
                              : arguments.has("-f|--force") && !arguments.has("--prefix"))
    git.emit(Op::discard, Action::discard, {},
             git.verb == "read-tree" ? Words{} : Words{arguments.positional});
}

// `git diff | git apply -R` undoes the edits, and keeps them nowhere.
void apply(const GitCall& git) {
  const Arguments arguments = git.parse("-p|--directory|--exclude|--include");
  const Value patch = git.call.read_all(arguments.positional);
  if (is_dry_run(git, arguments, "--check|--stat|--numstat") || arguments.has("--cached")) return;
  if (arguments.has("-R|--reverse") && arguments.positional.empty() &&
      git.call.walker.comes_from(patch, Source::Origin::repository))
    git.emit(Op::discard, Action::discard).git.keeps_index = true;
}

void clean(const GitCall& git) {
  const Arguments arguments = git.parse("-e|--exclude");
  if (is_dry_run(git, arguments)) return;
  GitFacts& facts = git.emit(Op::clean, Action::remove, {}, arguments.positional).git;
  facts.folders = arguments.has("-d");
  facts.ignored = arguments.has("-x|-X");
  facts.untracked = !arguments.has("-X");
}

void stash(const GitCall& git) {
  const Arguments arguments = git.parse("-m|--message");
  const std::string_view action = arguments.dashes == 0 ? "" : arguments[0];
  const Words operands = words_from(arguments.positional, action.empty() ? 0 : 1);
  git.call.invocation.read_only = action == "list" || action == "show";
  if (action == "clear") {
    git.emit(Op::stash_drop, Action::remove).names = {"stash", "stashes"};
  } else if (action == "drop") {
    git.emit(Op::stash_drop, Action::remove,
             operands.empty() ? Values{Value::of("stash@{0}")} : Values{operands[0]})
        .names.emplace_back("stash");
  } else if (action.empty() || action == "push" || action == "save") {
    GitFacts& facts = git.emit(Op::stash_save, Action::create, {}, action == "save" ? Words{} : operands).git;
    facts.ignored = arguments.has("-a|--all");
    facts.untracked = facts.ignored || arguments.has("-u|--include-untracked");
    facts.keeps_index = arguments.has("-k|--keep-index");
  }
}

void branch(const GitCall& git) {
  const Arguments arguments = git.parse("-u|--set-upstream-to|--sort|--format|--points-at");
  const Words names = arguments.positional;
  const bool is_forced = arguments.has("-f|--force|-D|-M|-C");
  const bool renames = arguments.has("-m|-M|--move|-c|-C|--copy");
  git.call.invocation.read_only =
      !arguments.has("-d|-D|--delete|-u|--set-upstream-to|--unset-upstream") && !renames &&
      (names.empty() || arguments.has("-l|--list|-a|-r|--contains|--no-contains|--merged|--no-merged"));
  if (git.call.invocation.read_only || names.empty()) return;
  if (arguments.has("-d|-D|--delete")) {
    if (is_forced && !arguments.has("-r|--remotes")) git.emit(Op::delete_ref, Action::remove, names);
  } else if (is_forced && renames) {
    move_ref(git, names.back(), names.size() > 1 ? names[0] : Value::of("HEAD"));
  } else if (is_forced) {
    move_ref(git, names[0], names.size() > 1 ? names[1] : Value::of("HEAD"));
  }
  if (names.size() == 1 && arguments.has("-m|-M|--move")) git.remember("branch", names[0].text);
}

void tag(const GitCall& git) {
  const Arguments arguments = git.parse("-m|--message|-F|--file|-u|--sort|--format");
  git.call.invocation.read_only =
      arguments.positional.empty() || arguments.has("-l|--list|--contains|--points-at|--merged|-v");
  if (!arguments.has("-d|--delete")) return;
  Values tags;
  for (const Value& name : arguments.positional) tags.push_back(name.with_text("refs/tags/" + name.text));
  git.emit(Op::delete_ref, Action::remove, tags);
}

void update_ref(const GitCall& git) {
  const Arguments arguments = git.parse("-m");
  if (arguments.has("--stdin"))
    git.emit(Op::delete_ref, Action::remove, Values{Value::unknown()});
  else if (arguments.has("-d") && arguments[0] == "refs/stash")
    git.emit(Op::stash_drop, Action::remove);
  else if (arguments.has("-d") && !arguments.positional.empty())
    git.emit(Op::delete_ref, Action::remove, Words{arguments.positional}.first(1));
  else if (arguments.positional.size() > 1)
    move_ref(git, arguments.positional[0], arguments.positional[1]);
}

// `git refs delete` and `git refs update` are newer spellings of `git update-ref`.
void refs(const GitCall& git) {
  const Arguments arguments = git.parse("--message");
  if (arguments.positional.size() < 2) return;
  if (arguments[0] == "delete" && arguments[1] == "refs/stash")
    git.emit(Op::stash_drop, Action::remove);
  else if (arguments[0] == "delete")
    git.emit(Op::delete_ref, Action::remove, Words{arguments.positional}.subspan(1, 1));
  else if (arguments[0] == "update" && arguments.positional.size() > 2)
    move_ref(git, arguments.positional[1], arguments.positional[2]);
}

void prune(const GitCall& git) {
  const Arguments arguments = git.parse();
  if (is_dry_run(git, arguments,
                 git.verb == "reflog" && arguments[0] != "expire" ? "--dry-run" : "-n|--dry-run"))
    return;
  const auto is_soon = [](std::string_view time) {
    return tools::matches("now|all|0|*second*|*minute*|*hour*", time);
  };
  const bool expires_at_once = std::ranges::any_of(git.settings, [&](const GitSetting& setting) {
    return tools::matches("gc.*expire*", setting.key) && is_soon(setting.value);
  });
  git.call.invocation.read_only = git.verb == "reflog" && !tools::matches("expire|delete|drop", arguments[0]);
  if (git.call.invocation.read_only) return;
  if (git.verb == "prune" || expires_at_once ||
      is_soon(arguments.text("--prune|--expire|--expire-unreachable")) ||
      tools::matches("delete|drop", arguments[0]))
    git.emit(Op::prune, Action::remove).names = {"reflog", "unreachable"};
}

void rewrite(const GitCall& git) {
  const Arguments arguments =
      git.parse("--tree-filter|--index-filter|--env-filter|--msg-filter|--commit-filter");
  if (!is_dry_run(git, arguments, "--dry-run|--analyze|--version|--help"))
    git.emit(Op::rewrite, Action::rewrite).names = {"history"};
}

void worktree(const GitCall& git) {
  const Arguments arguments = git.parse("-b|-B|--reason");
  git.call.invocation.read_only = arguments[0] == "list";
  if (arguments.positional.size() < 2) return;
  if (arguments[0] == "add") git.call.make_folder(arguments.positional[1]);
  if (const Value* branch = arguments.value("-B"))
    move_ref(git, *branch, arguments.positional.size() > 2 ? arguments.positional[2] : Value::of("HEAD"));
  // Without --force, git removes only a worktree that has nothing to lose.
  if (is_one_of(arguments[0], {"remove", "move"}) &&
      git.call.type_of(arguments.positional[1]) != Disk::Type::absent)
    git.call.write(arguments.positional[1], Access::edit);
  if (arguments[0] == "move" && arguments.positional.size() > 2)
    git.call.make_folder(arguments.positional[2]);
  if (arguments[0] == "remove" && arguments.has("-f|--force"))
    git.emit(Op::remove_worktree, Action::remove, {}, Words{arguments.positional}.subspan(1, 1));
}

void add(const GitCall& git) {
  const Arguments arguments = git.parse("--pathspec-from-file|--chmod");
  if (is_dry_run(git, arguments)) return;
  Effect& effect = git.emit(Op::add, Action::change, {}, pathspecs(arguments, arguments.positional));
  effect.git.force = arguments.has("-f|--force");
  effect.git.all = arguments.has("-A|--all");
  effect.git.untracked = !arguments.has("-u|--update");
}

void commit(const GitCall& git) {
  const Arguments arguments = git.parse(
      "-m|--message|-F|--file|-C|-c|--reuse-message|--reedit-message|--author|--date|--fixup|--squash|"
      "-t|--template|--trailer|--cleanup|--pathspec-from-file",
      "-S|-u");
  if (is_dry_run(git, arguments, "--dry-run")) return;
  git.note_skipped_hooks(arguments.has("-n|--no-verify"));
  Value message = join_values(arguments.values("-m|--message"));
  if (const Value* file = arguments.value("-F|--file")) message.append(git.call.read(*file));
  Effect& effect = git.emit(Op::commit, Action::commit, {}, pathspecs(arguments, arguments.positional));
  effect.git.all = arguments.has("-a|--all");
  effect.git.amend = arguments.has("--amend");
  effect.sources = git.call.walker.sources_of(message);
}

// Merges, rebases and the like, which git refuses to start over uncommitted work.
void combine(const GitCall& git) {
  const Arguments arguments = git.parse(git.verb == "rebase" ? "-x|--exec|--onto|-s|-X" : "-m|-s|-X|-F");
  git.note_skipped_hooks(arguments.has("--no-verify"));
  for (const Value& command : git.verb == "rebase" ? arguments.values("-x|--exec") : Values{})
    git.call.run_shell(command);
  if (git.verb == "merge" && !arguments.has("--abort|--continue|--quit"))
    git.emit(Op::none, Action::merge, arguments.positional);
}

void run_for_revisions(const GitCall& git) {
  const Arguments arguments{git.words, {.stop_at = 2}};
  const Words rest = words_from(arguments.positional, 1);
  if (arguments[0] == "run") git.call.run(rest);
  if (arguments[0] == "foreach") git.call.run_shell(join_values(rest));
  git.call.invocation.read_only = tools::matches("status|summary|log", arguments[0]) || git.words.empty();
  if (!git.verb.starts_with("submodule") || git.call.invocation.read_only) return;
  const Arguments options = git.parse("-b|--branch|--name|--depth|-j|--jobs");
  if (options[0] == "deinit" && options.has("-f|--force"))
    for (const Value& path : words_from(options.positional, 1))
      git.emit(Op::remove_worktree, Action::remove, {}, {&path, 1});
  if (options[0] == "update" || options[0] == "add")
    git.emit(Op::fetch, Action::fetch).git.url = options[0] == "add" ? options[1] : "";
}

constexpr GitVerb kLocalVerbs[] = {
    {"add|stage", add},
    {"commit", commit},
    {"checkout|switch", check_out},
    {"branch", branch},
    {"stash", stash},
    {"reset", reset},
    {"restore", restore},
    {"rm", remove_tracked},
    {"mv", move_tracked},
    {"clean", clean},
    {"apply", apply},
    {"tag", tag},
    {"merge|rebase|cherry-pick|revert|am", combine},
    {"worktree", worktree},
    {"reflog|gc|prune", prune},
    {"update-ref", update_ref},
    {"refs", refs},
    {"read-tree|checkout-index", read_tree},
    {"filter-branch|filter-repo", rewrite},
    {"bisect|bisect--helper|submodule|submodule--helper", run_for_revisions},
};

}  // namespace

std::span<const GitVerb> local_git_verbs() { return kLocalVerbs; }

}  // namespace gatesh::effects
