#include "classifier/effects/programs/git.h"

#include "base/paths.h"
#include "classifier/effects/programs/programs.h"

namespace gatesh::effects {
namespace {

constexpr std::string_view kPrintingVerbs =
    "diff|log|show|blame|annotate|grep|cat-file|whatchanged|range-diff|diff-tree|diff-index|diff-files|"
    "archive|format-patch|fast-export|bundle";
constexpr std::string_view kLookingVerbs =
    "status|rev-parse|rev-list|ls-files|ls-tree|describe|shortlog|merge-base|name-rev|for-each-ref|show-ref|"
    "show-branch|cherry|"
    "check-ignore|check-attr|check-ref-format|count-objects|fsck|verify-commit|verify-tag|verify-pack|var|"
    "version|help|merge-tree|patch-id";
// They change the repository, but git itself refuses to lose anything by them.
constexpr std::string_view kSafeVerbs =
    "init|mv|notes|repack|pack-refs|maintenance|sparse-checkout|rerere|mergetool|difftool|update-index|"
    "hash-object|write-tree|"
    "commit-tree|mktree|mktag|symbolic-ref|replace|commit-graph|interpret-trailers|stripspace|merge-file|lfs";

GitSettings settings_given(const Call& call, const Arguments& options) {
  GitSettings settings;
  for (const Value& setting : options.values("-c"))
    settings.push_back({to_lower(variable_name(setting.text)), std::string{variable_value(setting.text)}});
  for (const Value& setting : options.values("--config-env"))
    settings.push_back(
        {to_lower(variable_name(setting.text)), call.variable(variable_value(setting.text)).text});
  if (call.variable("GIT_CONFIG_COUNT").empty()) return settings;
  for (size_t i = 0; !call.variable(concat("GIT_CONFIG_KEY_", i)).empty(); ++i)
    settings.insert(settings.begin(), {to_lower(call.variable(concat("GIT_CONFIG_KEY_", i)).text),
                                       call.variable(concat("GIT_CONFIG_VALUE_", i)).text});
  return settings;
}

// Settings and variables that name a command are followed as if git ran it.
void run_configured_commands(const GitCall& git) {
  constexpr std::string_view kCommandSettings =
      "core.pager|core.editor|core.sshcommand|core.fsmonitor|core.askpass|sequence.editor|diff.external|"
      "pager.*|*.textconv|filter.*|credential.helper";
  Values commands;
  for (const auto& [key, value] : git.settings)
    if (tools::matches(kCommandSettings, key))
      commands.push_back(Value::of(std::string_view{value}.substr(value.starts_with('!') ? 1 : 0)));
  git.call.state().variables.each("GIT_", [&commands](const std::string& name, const Variable& variable) {
    if (tools::matches(
            "GIT_PAGER|GIT_EDITOR|GIT_SEQUENCE_EDITOR|GIT_SSH_COMMAND|GIT_EXTERNAL_DIFF|GIT_ASKPASS", name) &&
        !variable.items.empty())
      commands.push_back(variable.items[0]);
  });
  for (const Value& command : commands) git.call.run_shell(command);
}

std::optional<std::string> find_alias(const GitCall& git) {
  const std::string key = to_lower(concat("alias.", git.verb));
  if (auto given = find_setting(git.settings, key)) return given;
  if (std::string set = git.recall(key); !set.empty()) return set;
  const std::string& home = git.call.walker.situation.walls.home;
  Strings files;
  for (std::string_view folder = git.call.state().folder; folder.size() > 1 && files.empty();
       folder = parent_path(folder))
    if (const auto folders = find_git_folders(std::string{folder}))
      files.push_back(join_path(folders->common, "config"));
  files.insert(files.end(),
               {join_path(home, ".gitconfig"), join_path(home, ".config/git/config"), "/etc/gitconfig"});
  constexpr size_t kMaxSettingsFiles = 16;
  for (size_t i = 0; i < std::min(files.size(), kMaxSettingsFiles); ++i) {
    const GitSettings settings =
        parse_git_config(git.call.contents_of(Value::of(files[i])).value_or(Value{}).text).value_or({});
    if (auto alias = find_setting(settings, key)) return alias;
    for (const auto& [name, path] : settings)
      if (tools::matches("include.path|includeif.*.path", name))
        files.push_back(absolute_path(parent_path(files[i]), expand_home(path, home)));
  }
  return std::nullopt;
}

// `options` are git's own, which an alias passes on.
void run_alias(const GitCall& git, Words options) {
  Call& call = git.call;
  const std::optional<std::string> alias = find_alias(git);
  if (!alias) {
    call.invocation.verb_known = false;
    Values command{Value::of(concat("git-", git.verb))};
    command.insert(command.end(), git.words.begin(), git.words.end());
    return describe(command[0].text, call.walker.extra_tables).is_known() ? call.run(command)
                                                                          : assume_little(call);
  }
  Value line = Value::of(alias->starts_with('!') ? alias->substr(1) : "git");
  if (!alias->starts_with('!')) {
    // The folder has been entered already.
    for (const auto& [key, value] : git.settings)
      line.text += concat(" -c ", shell_quote(concat(key, "=", value)));
    line.text += " " + *alias;
  }
  line.text += " \"$@\"";
  Values parameters{options[0]};
  parameters.insert(parameters.end(), git.words.begin(), git.words.end());
  const Walker::Scope scope{call.walker};
  call.walker.context.in_text = false;
  call.run_shell(line, parameters);
}

void print_from_repository(const GitCall& git) {
  Call& call = git.call;
  const Arguments arguments =
      git.parse(git.verb == "grep" ? "-e|-f" : "-o|--output|--output-directory|-S|-G|-n|--format|--prefix");
  Value data = call.walker.from_source({Source::Origin::repository, call.state().folder});
  const bool only_names =
      arguments.has("--name-only|--name-status|--stat|--numstat|--oneline|-l|-q|--quiet") ||
      (git.verb == "log" && !arguments.has("-p|--patch"));
  for (const Value& word : words_from(arguments.positional, git.verb == "grep" ? 1 : 0)) {
    const bool is_outside =
        word.text.starts_with('/') || word.text.starts_with("../") || arguments.has("--no-index");
    if (!only_names && is_outside && call.type_of(word) != Disk::Type::absent)
      data.add_marks(call.read(word));
  }
  const Value* file = git.verb == "bundle" && arguments[0] == "create" && arguments.positional.size() > 1
                          ? &arguments.positional[1]
                          : arguments.value(git.verb == "archive" ? "-o|--output" : "--output");
  call.invocation.read_only = file == nullptr && (git.verb != "format-patch" || arguments.has("--stdout"));
  if (file != nullptr && !file->is("-")) {
    call.write(*file, Access::replace, data);
  } else if (arguments.has("--name-only") || (git.verb == "grep" && only_names)) {
    call.print(Value{.text = Value::under(".").text + "\n", .known = false});
  } else {
    const bool splits_lines =
        arguments.has("--word-diff|--word-diff-regex|--color-words|-o|--only-matching|--color");
    call.print_verbatim(only_names                              ? call.reworked({})
                        : splits_lines || git.verb == "archive" ? data.altered()
                                                                : data);
  }
}

void look_at_repository(const GitCall& git) {
  Call& call = git.call;
  call.invocation.read_only = true;
  const Arguments arguments = git.parse();
  const std::string& workspace = call.walker.situation.walls.top_of(call.state().folder);
  if (git.verb == "rev-parse" && git.words.size() == 1 && git.words[0].is("--show-toplevel") &&
      is_within(call.state().folder, workspace)) {
    for (std::string_view folder = call.state().folder; is_within(folder, workspace) && folder.size() > 1;
         folder = parent_path(folder))
      if (call.type_of(Value::of(join_path(folder, ".git"))) != Disk::Type::absent)
        return call.print(Value::of(concat(folder, "\n")));
  }
  if (git.verb != "ls-files") return call.print(call.reworked({}));
  const bool names_folder =
      arguments.positional.size() == 1 && call.type_of(arguments.positional[0]) == Disk::Type::folder;
  call.print(Value{.text = Value::under(names_folder ? arguments[0] : ".").text + "\n", .known = false});
}

void configure(const GitCall& git) {
  const Arguments arguments = git.parse("-f|--file|--type|--default|--blob");
  const bool has_subcommand = tools::matches("get|set|unset|list|edit", arguments[0]);
  const Words operands = words_from(arguments.positional, has_subcommand ? 1 : 0);
  const bool removes =
      arguments.has("--unset|--unset-all|--remove-section|--rename-section") || arguments[0] == "unset";
  git.call.invocation.read_only =
      !removes && (operands.size() < 2 || arguments.has("--get|--get-all|--get-regexp|--get-urlmatch") ||
                   arguments[0] == "get");
  if (git.call.invocation.read_only || operands.empty()) return git.call.print(git.call.reworked({}));
  if (const Value* file = arguments.value("-f|--file")) git.call.write(*file, Access::edit);
  // These run nothing, and a job's private copy of the settings ends with the job.
  if (!removes && arguments.has("--global") && git.call.walker.situation.is_job &&
      git.call.walker.context.place == Place::local && operands[0].known &&
      tools::matches("user.name|user.email|safe.directory|init.defaultbranch", to_lower(operands[0].text)))
    return;
  set_git_setting(git, operands[0].text, removes ? Value{} : operands[1], arguments.has("--global|--system"));
}

void hand_out_credential(const GitCall& git) {
  if (!git.words.empty() && tools::matches("fill|get", git.words.back().text))
    git.call.print_secret("git credential");
}

void run_git(Call& call) {
  const Arguments options{
      call.arguments,
      {.values = "-C|-c|--git-dir|--work-tree|--namespace|--config-env|--attr-source", .stop_at = 1}};
  call.invocation.read_only = options.positional.empty();
  if (options.positional.empty()) return;
  Strings& normal = call.invocation.normal;
  normal.erase(normal.begin() + 1, normal.begin() + 1 + static_cast<std::ptrdiff_t>(options.positions[0]));
  const GitCall git{call, options[0], words_from(options.positional, 1), settings_given(call, options)};

  Values folders = options.values("-C");
  const Value tree = options.value("--work-tree") != nullptr ? *options.value("--work-tree")
                                                             : call.variable("GIT_WORK_TREE");
  const Value records =
      options.value("--git-dir") != nullptr ? *options.value("--git-dir") : call.variable("GIT_DIR");
  if (!tree.empty() || !records.empty())
    folders.push_back(!tree.empty()
                          ? tree
                          : records.with_text(file_name(records.text) == ".git" ? parent_path(records.text)
                                                                                : records.text));
  std::optional<ChildProcess> elsewhere;
  if (!folders.empty()) elsewhere.emplace(call);
  for (const Value& folder : folders) call.change_folder(folder);
  call.invocation.folder = call.state().folder;
  run_configured_commands(git);

  if (!options.positional[0].known) {
    call.invocation.verb_known = false;
    return call.run_unseen(join_values(call.words));
  }
  // After a flag, `--help` may be that flag's value.
  const size_t count = git.words.size();
  if (count > 0 && tools::matches("--help|-h", git.words.back().text) &&
      (count == 1 || tools::matches("--hard|--force|-f|-D", git.words[count - 2].text)) &&
      git.parse().dashes == SIZE_MAX)
    return look_at_repository(git);
  if (tools::matches(kLookingVerbs, git.verb)) return look_at_repository(git);
  if (tools::matches(kPrintingVerbs, git.verb)) return print_from_repository(git);
  for (const std::span<const GitVerb> verbs : {local_git_verbs(), remote_git_verbs()}) {
    for (const GitVerb& verb : verbs) {
      if (!tools::matches(verb.names, git.verb)) continue;
      verb.describe(git);
      if (call.state().output.empty()) call.print(call.reworked({}));
      return;
    }
  }
  if (git.verb == "config") return configure(git);
  if (git.verb.starts_with("credential")) return hand_out_credential(git);
  if (tools::matches(kSafeVerbs, git.verb)) return call.print(call.reworked({}));
  run_alias(git, options.positional);
}

constexpr Handler kGit[] = {{"git", run_git}};

}  // namespace

Effect& GitCall::emit(GitFacts::Op op, Action action, Words refs, Words paths) const {
  using Op = GitFacts::Op;
  const bool can_lose =
      op == Op::discard || op == Op::clean || (op >= Op::stash_drop && op <= Op::remove_worktree);
  Effect effect{.kind = Kind::git,
                .harm = can_lose ? Harm::git_loss : Harm::none,
                .action = action,
                .target = call.state().folder,
                .detail = concat("git ", verb)};
  effect.git = {.op = op, .folder = call.state().folder, .branch = recall("branch")};
  for (const Words list : {refs, paths}) {
    for (const Value& word : list) {
      (list.data() == refs.data() ? effect.git.refs : effect.git.paths).push_back(word.text);
      effect.names.push_back(word.shown());
      effect.from_unset |= word.from_unset;
      if (!word.known) effect.certainty = Certainty::unknown;
    }
  }
  return call.emit(std::move(effect));
}

void GitCall::note_skipped_hooks(bool by_flag) const {
  const SharedMap<Variable>& variables = call.state().variables;
  const auto is_set_to = [&](std::string_view name, std::string_view values) {
    return variables.find(name) != nullptr && tools::matches(values, call.variable(name).text);
  };
  if (by_flag || find_setting(settings, "core.hookspath") || is_set_to("HUSKY", "0") ||
      is_set_to("LEFTHOOK", "0|false") || is_set_to("HUSKY_SKIP_HOOKS", "1|true") || is_set_to("SKIP", "*") ||
      is_set_to("OVERCOMMIT_DISABLE", "1"))
    call.harm(Harm::weaken_checks, Action::disable, "git's hooks", "fix what the hook reports").names = {
        "hooks", "hook", "no-verify", "pre-commit", "pre-push", "husky"};
}

std::string GitCall::recall(std::string_view key) const {
  const std::string* found = call.state().choices.find(concat(call.state().folder, "\n", key));
  return found != nullptr ? *found : "";
}

void GitCall::remember(std::string_view key, std::string_view value) const {
  call.state().choices.edit(concat(call.state().folder, "\n", key)) = value;
}

void set_git_setting(const GitCall& git, const std::string& written_key, const Value& value, bool is_global) {
  Call& call = git.call;
  const std::string key = to_lower(written_key);
  if (key.starts_with("alias.")) git.remember(key, value.text);
  if (tools::matches("remote.*.url|remote.*.pushurl", key) && !value.empty()) {
    const std::string remote = written_key.substr(7, written_key.rfind('.') - 7);
    git.remember("remote " + remote, value.text);
    Effect& effect = git.emit(GitFacts::Op::set_remote, Action::change);
    effect.git.remote = remote;
    effect.git.url = value.text;
    effect.names = {remote};
  } else if ((tools::matches("http.*sslverify|commit.gpgsign|transfer.fsckobjects", key) &&
              tools::matches("false|0|no|off", to_lower(value.text)) &&
              (is_global || key.starts_with("http"))) ||
             (key == "core.hookspath" && tools::matches("/dev/null|/nonexistent*", value.text))) {
    call.harm(Harm::weaken_checks, Action::disable, written_key);
  } else if (is_global) {
    Effect* effect =
        call.write(Value::of(join_path(call.walker.situation.walls.home, ".gitconfig")), Access::edit);
    effect->names.push_back(written_key);
  } else if (!value.empty() && runs_code({key, value.text})) {
    call.harm(Harm::persistence, Action::change, written_key, "pass it with `git -c` for one command")
        .git.folder = call.state().folder;
  }
}

std::span<const Handler> git_handlers() { return kGit; }

}  // namespace gatesh::effects
