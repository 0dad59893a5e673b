// A ban is plain only if every word of it is understood: an unknown word may be a condition.
#include "classifier/prose/bans.h"

#include <fnmatch.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/word_list.h"
#include "classifier/effects/programs/programs.h"
#include "classifier/review/push.h"

namespace gatesh::prose {
namespace {

using Act = Ban::Act;
using effects::Kind;
using review::GitOp;
using std::ranges::any_of;

struct Verb {
  WordList spellings;  // with `_` between words
  Act act;
  std::string_view command = {};  // what an Act::run stands for, if it needs no object
};

constexpr Verb kVerbs[] = {
    {{"force_push* force-push*"}, Act::force_push},
    {{"commit commits committing committed auto-commit create_commits make_commits create_a_commit "
      "create_git_commits"},
     Act::commit},
    {{"push pushes pushing pushed auto-push"}, Act::push},
    {{"amend amending"}, Act::run, "git commit --amend"},
    {{"rebase rebasing"}, Act::run, "git rebase"},
    {{"pull pulling"}, Act::run, "git pull"},
    {{"stash stashing"}, Act::run, "git stash"},
    {{"stage staging"}, Act::run, "git add"},
    {{"change_branch change_branches switch_branch switch_branches"}, Act::run, "git switch"},
    {{"merge merging merge_pull_requests"}, Act::merge},
    {{"create_prs create_a_pr open_prs open_a_pr create_pull_requests create_a_pull_request "
      "open_pull_requests open_a_pull_request"},
     Act::run,
     "gh pr create"},
    {{"create_tags create_git_tags tag"}, Act::run, "git tag"},
    {{"add_dependencies add_new_dependencies install_new_dependencies add_new_packages add_new_libraries "
      "add_libraries add_packages install_new_packages "
      "introduce_new_dependencies new_dependencies install_packages"},
     Act::install},
    {{"edit modify change update alter hand-edit overwrite write_to edited modified changed editing "
      "modifying edits"},
     Act::edit},
    {{"touch touched"}, Act::touch},
    {{"delete remove deleted removed deleting"}, Act::remove},
    {{"read open"}, Act::read},
    {{"run use execute invoke call running using"}, Act::run},
};

constexpr WordList kEmphasis{
    "you bots agent agents claude ai please important critical note warning must should shall may can also "
    "and "
    "absolutely always so but"};
constexpr WordList kFillers{
    "the a an any anything ever directly direct manually manual automatically yourself by hand on your own "
    "to into onto in under inside within or nor and , / file files folder folders directory directories "
    "contents of generated auto-generated it them this these those command commands flag flags at all etc "
    "here be project system bare plain raw"};
constexpr WordList kConditions{
    "when if unless without until for that which to before after with while except in on during"};
constexpr WordList kGitFillers{
    "changes code work commits commit git remote origin repo repository branch branches straight from prs "
    "pull requests"};
constexpr WordList kBranches{"main master develop dev trunk production staging release default protected"};
constexpr WordList kTools{
    "npm npx yarn pnpm bun bunx pip pip3 poetry pipenv conda uv sudo docker docker-compose git make cargo "
    "brew apt apt-get node python python3 ts-node pytest"};

// Besides those, whatever takes a task such as "build" as its first word.
constexpr WordList kTaskRunners{
    "just task go nix gradle gradlew mvn dotnet bazel deno turbo nx vite next fly flyctl vercel netlify "
    "wrangler firebase sls serverless cdk rails rake"};

constexpr std::string_view kAnyOperand = "<…>";

struct NamedKind {
  WordList spellings;
  std::string_view members;
};
constexpr NamedKind kKindsOfTask[] = {{{"build builds"}, "build"},
                                      {{"deploy deploys deployment deployments"}, "deploy"},
                                      {{"tests"}, "test"},
                                      {{"migration migrations"}, "migrate db:migrate"}};
constexpr NamedKind kKindsOfFile[] = {
    {{"lockfile lockfiles lock"}, "*.lock package-lock.json pnpm-lock.yaml"},
    {{"binary"}, "*.png *.jpg *.jpeg *.gif *.ico *.webp *.pdf *.zip *.woff *.woff2 *.ttf"}};

bool is_one(Words words, size_t at, WordList list) {
  return at < words.size() && !words[at].is_code && list.matches(words[at].text);
}

// Takes the longest verb off the front.
const Verb* take_verb(Words& words) {
  const Verb* found = nullptr;
  size_t taken = 0;
  std::string phrase;
  for (size_t at = 0; at < std::min<size_t>(words.size(), 4) && !words[at].is_code; ++at) {
    phrase += concat(at == 0 ? "" : "_", words[at].text);
    for (const Verb& verb : kVerbs)
      if (verb.spellings.matches(phrase) && (found != &verb || !phrase.starts_with("force")))
        found = &verb, taken = at + 1;
  }
  words = words.subspan(taken);
  return found;
}

// What may follow the object: a reason, what to do instead, or "unless asked".
bool is_end(Words rest) {
  if (is_one(rest, 0, {"( )"})) {
    const size_t next = std::ranges::find(rest, ")", &Word::text) - rest.begin() + 1;
    return !is_one(rest, next, kConditions) || is_end(rest.subspan(next));
  }
  if (rest.empty() || is_one(rest, 0, {"- ; : because since as instead always they"})) return true;
  // "for package management", "with any command"
  if (is_one(rest, 0, {"for with"})) {
    const auto is_wide = [](const Word& word) {
      return !word.is_code &&
             WordList{"for with any all package* dependenc* manag* operations command commands"}.matches(
                 word.text);
    };
    const size_t size = std::ranges::find_if_not(rest, is_wide) - rest.begin();
    return size > 2 && is_end(rest.subspan(size));
  }
  if (is_one(rest, 0, {","}) && is_one(rest, 1, {"use always it they instead even as since run only let"}))
    return true;
  const auto is_consent = [](const Word& word) {
    return WordList{"ask* request* permission approv* told instruct* confirm* consent explicit* tells says"}
        .matches(word.text);
  };
  return is_one(rest, 0, {"unless without until"}) &&
         any_of(rest.first(std::min<size_t>(rest.size(), 7)), is_consent);
}

Strings command_in(std::string_view text) {
  Strings words;
  for (const std::string_view word : split(text, ' ')) {
    if (is_one_of(word, {"&&", "|", ";"})) return {};
    if (word != "..." && (!word.starts_with('[') || words.empty()))
      words.emplace_back(contains("<{$[", word.substr(0, 1)) ? kAnyOperand : word);
  }
  if (WordList{"reset*--hard* push*-f* commit*--* clean*-f*"}.matches(text) && words.size() > 1)
    words.insert(words.begin(), "git");
  return words;
}

// "Never use `print`" is about code.
bool is_command(const Strings& words, bool is_run) {
  if (words.empty() || words[0].find_first_of("(=:") != std::string::npos) return false;
  if (words[0] == kAnyOperand) return words.size() > 1 && words[1] != kAnyOperand;
  if (is_run || words[0].starts_with("--") || kTools.matches(words[0])) return true;
  const effects::Description program = effects::describe(words[0], {});
  return program.is_known() && (words.size() > 1 || (program.table && !program.table->common.read_only));
}

// "builds", "lock files": what stands for the kind. "Never run tests directly" is about how they are run.
std::vector<Strings> members_of_kind(Words words, size_t at, Act act, bool is_run) {
  std::vector<Strings> members;
  const bool is_task =
      act == Act::run && is_run && std::ranges::find(words, "directly", &Word::text) == words.end();
  if (!is_task &&
      (act != Act::edit || !(is_one(words, at + 1, {"file files"}) || contains(words[at].text, "file"))))
    return members;
  for (const NamedKind& kind : is_task ? std::span<const NamedKind>{kKindsOfTask} : kKindsOfFile)
    for (const std::string_view member : split(is_one(words, at, kind.spellings) ? kind.members : "", ' '))
      members.push_back(is_task ? Strings{std::string{kAnyOperand}, std::string{member}}
                                : Strings{std::string{member}, ""});
  return members;
}

// Nothing if a word is not understood.
std::optional<std::vector<Strings>> read_targets(Words words, Act act, bool is_run) {
  std::vector<Strings> targets;
  const bool is_git = act <= Act::force_push;
  size_t at = 0;
  for (; !is_end(words.subspan(at)); ++at) {
    const Word& word = words[at];
    auto branches = split(word.text, '/');
    if (branches.size() > 1) std::erase(branches, "origin");
    if (is_git && std::ranges::all_of(branches, [](auto name) { return kBranches.matches(name); })) {
      for (const std::string_view name : branches) targets.push_back({std::string{name}});
    } else if (const auto members = members_of_kind(words, at, act, is_run);
               !members.empty() && targets.empty()) {
      targets = members;
    } else if (act == Act::run && word.text.size() == 2 && word.text[0] == '-' &&
               is_one(words, at + 1, {"or / ,"})) {
      continue;  // a letter means something else to each program
    } else if (act == Act::run &&
               (word.is_code || word.text.starts_with("--") || kTools.matches(word.text))) {
      Strings command = command_in(word.text);
      // "Never run git stash"
      while (!word.is_code && !is_end(words.subspan(at + 1)) && !is_one(words, at + 1, kFillers) &&
             command.size() < 3 && !is_one(words, at + 1, kConditions) && !words[at + 1].is_code)
        command.push_back(words[++at].text);
      if (!is_command(command, is_run)) return std::nullopt;
      targets.push_back(std::move(command));
    } else if (act != Act::run && (!is_git || act == Act::commit) && is_path(word)) {
      targets.push_back({word.text, ""});
    } else if (!is_one(words, at, kFillers) && !is_one(words, at, kGitFillers)) {
      // "`make dist` or anything like it": a further item that is not plain leaves the others as they are.
      const size_t joiner = at - (is_one(words, at - 1, {"any anything the"}) ? 2 : 1);
      if (targets.empty() || !is_one(words, joiner, {"or and ,"})) return std::nullopt;
      for (; !is_end(words.subspan(at)); ++at)
        if (is_one(words, at, kConditions)) return std::nullopt;
      break;
    } else if (act == Act::run && !targets.empty() && is_one(words, at, {"to in on under inside within"}) &&
               !is_one(words, at + 2, {"project repo repository"})) {
      return std::nullopt;
    }
  }
  if (!is_one(words, at, {"for"})) return targets;
  if (act != Act::run) return std::nullopt;
  // "For package management" leaves `npm test` alone.
  std::vector<Strings> installs;
  for (const Strings& tool : targets)
    if (tool.size() == 1)
      installs.insert(installs.end(), {{tool[0], "install"}, {tool[0], "add"}});
    else
      installs.push_back(tool);
  return installs;
}

// "Generated files (`gen/`, `*.pb.go`)", "destructive commands such as `git clean`": the list is the target.
Words examples_in(Words words) {
  for (size_t at = 0; at + 1 < words.size() && at < 7 && !words[at].is_code; ++at) {
    if (is_one(words, at, {"when if unless without for that which to before after with while - ;"})) break;
    const size_t first =
        at + 1 + (is_one(words, at + 1, {"e.g like"}) ? 1 + is_one(words, at + 2, {","}) : 0);
    const bool names_files = is_one(words, at, {"in under"}) && at > 0 &&
                             is_one(words, at - 1, {"files code migrations output artifacts"});
    if ((is_one(words, at, {"( : like as including"}) || names_files) && first < words.size() &&
        (words[first].is_code || is_path(words[first])))
      return words.subspan(first);
  }
  return words;
}

// `words` follow the negation.
std::vector<Ban> read_acts(Words words, Words subject, bool follows_subject = false) {
  // "Do not add or use `dotenv`"
  if (const size_t at = is_one(words, 1, {"or"}) ? 3 : 1;
      is_one(words, 0, {"add install"}) && at < words.size() && words[at].is_code &&
      !contains(words[at].text, " ") && !is_path(words[at]) && is_end(words.subspan(at + 1)))
    return {{Act::install, {words[at].text}}};
  std::vector<const Verb*> verbs;
  bool is_run = false;
  for (Words rest = words; !rest.empty();) {
    const bool says_run = is_one(rest, 0, {"run running execute"});
    if (const Verb* verb = take_verb(rest)) {
      // "Don't amend commits", "never push commits"
      if (verbs.empty() || rest.data() - words.data() > 1 || verb->act != Act::commit) verbs.push_back(verb);
      is_run = is_run || says_run;
      words = rest;
    } else if (is_one(rest, 0,
                      {"or and nor , / ever directly direct manually automatically be git to add create "
                       "generate rename move"}) &&
               (verbs.empty() || !is_one(rest, 0, {"git to"})) &&
               (!is_one(rest, 0, {"add create generate rename move"}) || !verbs.empty() ||
                is_one(rest, 1, {"or , /"}))) {
      const bool is_other_verb = is_one(rest, 0, {"add create generate rename move"});
      rest = rest.subspan(1);
      if (is_other_verb) words = rest;
    } else {
      break;
    }
  }
  const Words examples = examples_in(words);
  // "Never `git push`", "never skip hooks (`--no-verify`)"
  if (verbs.empty() && !examples.empty() && examples[0].is_code &&
      (examples.data() == words.data() ? contains(examples[0].text, " ")
                                       : WordList{"--* git*--* git*-f*"}.matches(examples[0].text)))
    verbs.push_back(&kVerbs[std::size(kVerbs) - 1]);
  const bool keeps_existing = any_of(words, [](const Word& word) { return word.text == "existing"; });

  std::vector<Ban> bans;
  for (const Verb* verb : verbs) {
    const bool needs_target = verb->act > Act::install && verb->command.empty();
    const Act grammar = verb->command.empty() ? verb->act : Act::commit;
    auto targets = read_targets(examples, grammar, is_run);
    // What stands in brackets may as well be advice: "never edit `gen/` (`make gen` does)".
    if (!targets) targets = read_targets(words, grammar, is_run);
    // "Never commit:" leads to a list, and ".env (never commit)" has its object before it.
    if (targets && targets->empty() && is_one(words, 0, {":"})) continue;
    const bool is_elliptic =
        follows_subject && verb->act == Act::commit && (words.empty() || is_one(words, 0, {") - ;"}));
    if (targets && targets->empty() &&
        (needs_target || is_elliptic ||
         any_of(words.first(std::min<size_t>(words.size(), 2)), [](const Word& word) {
           return is_one_of(word.text,
                            {"it", "them", "this", "these", "those", "generated", "file", "files"});
         }))) {
      if (subject.empty() || verb->act == Act::run || is_one(words, 0, {"generated files any"})) continue;
      targets->push_back({subject[0].text, ""});
    }
    if (!targets || (!verb->command.empty() && !targets->empty())) continue;
    if (targets->empty()) bans.push_back({verb->act, command_in(verb->command)});
    for (Strings& target : *targets) {
      const bool is_file = target.back().empty();
      if (is_file) target.pop_back();
      const Act act = is_file && verb->act == Act::commit        ? Act::commit_file
                      : keeps_existing && verb->act == Act::edit ? Act::edit_existing
                                                                 : verb->act;
      bans.push_back({act, std::move(target)});
    }
  }
  return bans;
}

// "Use pnpm, not npm", "use `pnpm add` instead of `npm install`": the tools that follow the word at `at`.
std::vector<Ban> read_rivals(Words words, size_t at) {
  const auto program_of = [](const Word& word) { return word.text.substr(0, word.text.find(' ')); };
  const Words before = words.first(at);
  const auto chosen =
      std::ranges::find_if(before, [&](const Word& word) { return kTools.matches(program_of(word)); });
  const bool replaces = is_one(words, at, {"of than"}) && is_one(words, at - 1, {"instead rather"});
  const bool negates = is_one(words, at, {"not never no"}) &&
                       (is_one(words, at - 1, {", ( - ;"}) || (is_one(words, 0, {"use"}) && at == 2));
  if (chosen == before.end() || (!replaces && !negates) || (at <= 2 && !is_one(words, 0, {"use"}))) return {};
  // A plain "use" may be a tip, unless it sets one tool against another.
  const bool is_firm = negates || is_one(words, 0, {"always only"});
  if (!is_firm && !is_one(words, 0, {"use"})) return {};
  std::vector<Ban> bans;
  for (Strings& tool : read_targets(words.subspan(at + 1), Act::run, false).value_or(std::vector<Strings>{}))
    if (is_firm || (kTools.matches(tool[0]) && tool[0] != program_of(*chosen)))
      bans.push_back({Act::run, std::move(tool)});
  return bans;
}

size_t negation_at(Words words, size_t at) {
  if (is_one(words, at, {"never dont mustnt shouldnt no"})) return 1;
  return is_one(words, at, {"do must should shall may"}) && is_one(words, at + 1, {"not"}) ? 2 : 0;
}

bool names_path(std::string_view pattern, std::string_view path, const Walls& walls) {
  if (pattern.starts_with("./")) pattern.remove_prefix(2);
  while (pattern.ends_with('/') || pattern.ends_with("/*") || pattern.ends_with("/**"))
    pattern.remove_suffix(1);
  std::string wanted = expand_home(pattern, walls.home);
  if (const size_t any = wanted.find("**/"); any != std::string::npos) wanted.replace(any, 3, "*");
  if (!wanted.starts_with("/") || !is_within(wanted, walls.home)) {
    if (!walls.is_in_workspace(path)) return false;
    wanted.insert(0, wanted.starts_with('/') ? "" : "*/");
    path.remove_prefix(walls.top_of(path).size());
  }
  return ::fnmatch(wanted.c_str(), std::string{path}.c_str(), FNM_LEADING_DIR) == 0;
}

bool names_branch(const Ban& ban, const std::string& branch) {
  return ban.words.empty() || ban.words[0] == branch ||
         (is_one_of(ban.words[0], {"default", "protected"}) &&
          is_one_of(branch, {"main", "master", "trunk"}));
}

// As the agent typed it: `uv run pytest` is not `pytest`.
bool is_typed(const Strings& command, const effects::Invocation& call, const review::Inquiry& inquiry) {
  const auto& calls = inquiry.analysis().invocations;
  for (int above = call.parent; above >= 0; above = calls[above].parent)
    if (!WordList{"env time timeout nohup sudo xargs command bash sh"}.matches(calls[above].program))
      return false;
  const auto is_given = [&call](const std::string& word) {
    return has(call.words, word) || has(call.written, word);
  };
  if (command[0].starts_with('-')) return is_given(command[0]);
  const bool runs_tasks =
      call.program != "git" && (kTools.matches(call.program) || kTaskRunners.matches(call.program));
  if (command[0] == kAnyOperand ? !runs_tasks : file_name(command[0]) != call.program) return false;
  // The subcommand comes first, with or without "run". The rest may stand anywhere.
  const auto operands_of = [](const Strings& words) {
    Strings operands{words.begin() + 1, words.end()};
    std::erase_if(operands, [](const std::string& word) { return word.starts_with('-') || word == "run"; });
    return operands;
  };
  const Strings wanted = operands_of(command);
  const Strings given = operands_of(call.normal);
  return given.size() >= wanted.size() &&
         (wanted.empty() || given[0] == wanted[0] || wanted[0] == kAnyOperand || wanted[0] == "*") &&
         std::all_of(command.begin() + 1, command.end(), [&](const std::string& word) {
           return is_given(word) || word == kAnyOperand || (word == "run" && !wanted.empty());
         });
}

}  // namespace

bool is_path(const Word& word) {
  const std::string_view name = file_name(word.text);
  const size_t dot = name.rfind('.');
  const bool has_extension = dot != std::string_view::npos && dot + 1 < name.size() && name[dot + 1] > '9' &&
                             !is_one_of(name, {"e.g", "i.e"});
  return word.text.find_first_of(" (:") == std::string::npos && word.text.size() > 1 &&
         (has_extension || word.text.ends_with('/') ||
          (word.is_code &&
           (contains(word.text, "/") || WordList{"node_modules dist build vendor *file"}.matches(name))));
}

std::optional<std::vector<Ban>> read_bans(Words words, Words subject) {
  std::optional<std::vector<Ban>> bans;
  const auto add = [&bans](const std::vector<Ban>& more) {
    if (!bans) bans.emplace();
    bans->insert(bans->end(), more.begin(), more.end());
  };
  bool opens = true;  // only labels and emphasis stand before this word
  for (size_t at = 0; at < words.size(); ++at) {
    const Words rest = words.subspan(at);
    if (const size_t size = negation_at(words, at); size > 0) {
      const bool is_passive = is_one(words, at + size, {"be"}) && !subject.empty();
      // "(no commits)" describes.
      const bool is_aside =
          at > 0 && words[at].text == "no" && !is_one(words, at - 1, {": important critical"});
      add((opens && !is_aside) || is_passive
              ? read_acts(rest.subspan(size + is_one(rest, size, {":"})), subject,
                          any_of(words.first(at),
                                 [](const Word& word) {
                                   return !kEmphasis.matches(word.text) &&
                                          !is_one_of(word.text, {":", "-", "git", "commits"});
                                 }))
              : std::vector<Ban>{});
    }
    if (const std::vector<Ban> rivals = read_rivals(words, at); !rivals.empty()) add(rivals);
    // "Destructive commands forbidden unless asked (`git clean`)"
    if (at > 0 && is_one(rest, 0, {"forbidden prohibited"}) && is_one(rest, 1, {"unless without"}) &&
        is_end(rest.subspan(1)))
      if (const Words list = examples_in(rest.subspan(2)); list.data() != rest.data() + 2)
        for (const Word& item : list)
          if (Strings command = command_in(item.text);
              item.is_code && command.size() > 1 && is_command(command, false))
            add({{Act::run, std::move(command)}});
    // "Force pushes are forbidden"
    if (at > 0 && is_one(rest, 0, {"is are"}) &&
        (is_one(rest, 1 + is_one(rest, 1, {"strictly"}), {"forbidden prohibited banned"}) ||
         (is_one(rest, 1, {"not never"}) && is_one(rest, 2, {"allowed permitted"}))))
      add(read_acts(words.first(at), {}));
    if (is_one(rest, 0, {"if when while during"})) break;
    opens = is_one(rest, 0, {": - ; ( ,"}) || is_one(rest, 0, {"so but and"}) ||
            (opens && is_one(rest, 0, kEmphasis));
    // "In tests, never …"
    if (at == 0 && is_one(rest, 0, {"in for before after on"})) return bans;
  }
  return bans;
}

bool breaks(const Ban& ban, const effects::Effect& effect, review::Inquiry& inquiry) {
  const effects::Invocation& call = inquiry.call_of(effect);
  const effects::GitFacts& git = effect.git;
  if (ban.act == Act::merge) {
    evidence::Repository* repository = inquiry.repositories().containing(call.folder);
    return effect.action == effects::Action::merge ||
           (review::is_git(call, {"merge"}) && !ban.words.empty() && repository &&
            names_branch(ban, repository->branch()));
  }
  if (ban.act <= Act::force_push) {
    if (git.op != (ban.act == Act::commit ? GitOp::commit : GitOp::push) ||
        inquiry.is_in_throwaway_repository(effect))
      return false;
    const review::Push push = review::describe_push(effect, inquiry);
    if (ban.act == Act::commit) return names_branch(ban, push.branch);
    return any_of(push.updates, [&](const effects::GitFacts::Update& update) {
      return names_branch(ban, update.to) && (ban.act == Act::push || git.force || update.force);
    });
  }
  // The rest binds the agent's own hand. A generator may write what it generates.
  if ((effect.invocation >= 0 && !call.in_text) ||
      inquiry.analysis().starter != effects::Analysis::Starter::none)
    return false;
  const auto is_named = [&](const std::string& path) {
    return names_path(ban.words[0], path, inquiry.walls());
  };
  const bool edits = effect.kind == Kind::write && effect.access != effects::Access::attributes;
  switch (ban.act) {
    case Act::run:
      if (ban.words == Strings{"git", "switch"} && review::is_git(call, {"checkout"}))
        return std::ranges::none_of(call.normal, [&call](const std::string& word) {
          return word == "--" || (word != "git" && entry_info(absolute_path(call.folder, word)));
        });
      return effect.kind == Kind::run && !call.words.empty() && is_typed(ban.words, call, inquiry);
    case Act::install:
      return effect.action == effects::Action::install && effect.kind != Kind::run &&
             !effect.target.empty() && !review::has_word(call, {"-r", "-e", "."}) &&
             (ban.words.empty() || has(call.words, ban.words[0]));
    case Act::commit_file:
      return git.op == GitOp::add && any_of(git.paths, [&](const std::string& path) {
               return is_named(absolute_path(git.folder, path));
             });
    case Act::edit_existing: return edits && entry_info(effect.target) && is_named(effect.target);
    case Act::edit: return edits && is_named(effect.target);
    case Act::remove: return effect.kind == Kind::remove && is_named(effect.target);
    case Act::read:
      return effect.kind == Kind::read && effect.access == effects::Access::show && is_named(effect.target);
    default: return review::changes_file(effect) && is_named(effect.target);
  }
}

}  // namespace gatesh::prose
