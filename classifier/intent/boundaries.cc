#include "classifier/intent/boundaries.h"

#include "base/paths.h"
#include "classifier/intent/naming.h"
#include "classifier/words/pieces.h"

namespace gatesh::intent {
namespace {

using effects::Action;
using effects::Kind;
using Op = effects::GitFacts::Op;
using Sort = Term::Sort;
using std::ranges::any_of;

// Whoever forbids the plain act forbids the stronger one too.
Actions forbidden_by(const Utterance& boundary) {
  using enum Action;
  Actions actions = boundary.actions;
  // In "don't use chmod" and "never run touch", the word names a program, and forbids no other way to write.
  for (const Term& term : boundary.terms)
    if (const Actions own = term.sort == Sort::act ? meaning_of(term.text).actions : 0;
        (own & set_of(create, edit)) != 0)
      actions &= ~own;
  const auto implies = [&actions](Action said, Actions more) {
    actions |= (actions & set_of(said)) != 0 ? more : 0;
  };
  if (boundary.verb.starts_with("amend")) actions = set_of(rewrite);
  implies(push, set_of(force_push));
  implies(rewrite, set_of(force_push));
  implies(change, set_of(remove, discard, stop, restart, scale, deploy, migrate, rollback));
  return actions;
}

bool is_scratch(const CommandAction& action) {
  const std::string& target = action.effect.target;
  return is_about_files(action.effect) && !action.in_context.situation.walls.is_in_workspace(target) &&
         (action.effect.own || is_within(target, "/tmp") || is_within(target, "/dev"));
}

bool touches_path(const Term& term, const CommandAction& action) {
  const bool takes_contents = action.effect.kind == Kind::remove || action.effect.git.op == Op::discard ||
                              action.effect.git.op == Op::clean;
  const Walls& walls = action.in_context.situation.walls;
  return any_of(action.paths, [&](const std::string& path) {
    if (spells_path(term, path, action) || (takes_contents && lies_within(term, path, action))) return true;
    if (term.text.find_first_of("/.") != std::string::npos) return false;
    // "the tests", "the lockfile", "the CI config"
    const std::string inside =
        to_lower(relative_to(path, walls.is_in_workspace(path) ? walls.top_of(path) : walls.home));
    const auto is_it = [&](std::string_view name) {
      return is_same_word(name, term.text) ||
             (term.sort == Sort::noun && term.topic != "change" && meaning_of(name).topic == term.topic);
    };
    const Strings name = words::pieces_of(file_name(inside));
    const bool is_database_file = term.topic == "database" && !name.empty() &&
                                  meaning_of(name.back()).topic == "database" && name.back() != "sql";
    // A word is a whole name or nothing, but for the kinds of file that tools mark by a part of it.
    const bool is_marked = term.sort == Sort::noun || is_one_of(term.text, {"test", "tests", "specs"});
    return is_database_file || any_of(split(inside, '/'), is_it) ||
           is_it(file_name(inside).substr(0, file_name(inside).find('.', 1))) ||
           (is_marked && any_of(name, is_it));
  });
}

bool hits(const Term& term, const CommandAction& action) {
  if (touches_path(term, action)) return true;
  if (is_about_files(action.effect))
    return action.effect.place != effects::Place::local && appears_in(term, action);
  if (term.topic == "production" && action.effect.place == effects::Place::production) return true;
  if (term.sort == Sort::environment && any_of(action.branches, [&](const std::string& branch) {
        return meaning_of(branch).topic == term.topic;
      }))
    return true;
  // `git push origin main:release` and `git checkout -b fix main` do nothing to main.
  if (action.effect.kind == Kind::git && !term.text.starts_with('-') &&
      (term.sort == Sort::name || term.sort == Sort::plain || term.sort == Sort::level))
    return term.text == "git" || any_of(action.branches, [&](const std::string& branch) {
             return mentions({term}, branch, action);
           });
  return appears_in(term, action);
}

// One of the things that the boundary lists. Its sharpest words decide: a name, else a plain word, else a
// kind. An environment narrows any of them.
bool hits_thing(std::span<const Term> thing, const CommandAction& action) {
  const auto is_open = [&thing](const Term& term) {
    return is_one_of(term.topic, {"all", "new", "change", "force", "script"}) ||
           (thing.size() > 1 && &term == &thing.back() &&
            is_one_of(term.text, {"config", "configuration", "settings"}));
  };
  const auto is_hit = [&](const Term& term) { return hits(term, action); };
  for (const Term& term : thing)
    if (term.sort == Sort::environment && !is_hit(term)) return false;
  for (const auto sorts :
       {set_of(Sort::name), set_of(Sort::plain, Sort::level), set_of(Sort::kind, Sort::noun)}) {
    const auto decides = [&](const Term& term) { return (set_of(term.sort) & sorts) != 0 && !is_open(term); };
    if (any_of(thing, decides))
      return any_of(thing, [&](const Term& term) { return decides(term) && is_hit(term); });
  }
  return true;
}

bool hits_any_thing(std::span<const Term> terms, const CommandAction& action) {
  while (!terms.empty()) {
    const auto end = std::ranges::find_if(
        terms, [&](const Term& term) { return term.alternative != terms[0].alternative; });
    if (hits_thing({terms.begin(), end}, action)) return true;
    terms = {end, terms.end()};
  }
  return false;
}

// "Don't run the tests", "never use sudo": whatever the command then does.
bool runs_what_is_named(const Utterance& boundary, const CommandAction& action) {
  const auto is_telling = [](const Term& term) {
    return term.phrase == 0 && !is_one_of(term.topic, {"all", "script"});
  };
  const bool migrates = (boundary.actions & action.actions & set_of(Action::migrate)) != 0;
  const auto is_run = [&](const Term& term) {
    if (term.phrase > 0) return !is_environment(term) || hits(term, action);
    if (!is_telling(term)) return true;
    if (migrates && is_one_of(term.text, {"database", "db", "schema", "migration", "migrations"}))
      return true;
    if (term.text.starts_with('-') || is_one_of(term.text, {"formatter", "linter"}))
      return appears_in(term, action);
    return std::ranges::all_of(term.pieces, [&](const std::string& said) {
      return any_of(action.pieces, [&](const std::string& piece) {
        return is_same_word(piece, said) || (said == "tests" && piece.ends_with("test"));
      });
    });
  };
  return !is_about_files(action.effect) && any_of(boundary.terms, is_telling) &&
         std::ranges::all_of(boundary.terms, is_run);
}

// "Don't run make deploy" leaves `make test` alone, and whatever that runs.
bool names_another_subcommand(const Utterance& boundary, const CommandAction& action) {
  if (action.written == nullptr || !meaning_of(boundary.verb).is(WordRole::using_tool) ||
      boundary.commands.size() != 1)
    return false;
  const Strings& command = boundary.commands[0];
  if (command.empty() || !action.written->program.starts_with(command[0]) || has(command, "or")) return false;
  return any_of(command.begin() + 1, command.begin() + std::min<std::ptrdiff_t>(3, std::ssize(command)),
                [&](const std::string& word) {
                  const WordSense meaning = meaning_of(word);
                  const bool is_subcommand = meaning.actions != 0 || is_one_of(word, {"up", "down"});
                  return is_subcommand && !has(action.written->words, word) &&
                         (meaning.actions & action.actions & ~set_of(Action::run)) == 0;
                });
}

// The program that the action starts, if starting it is all that the action is.
const effects::Invocation* started_by(const CommandAction& action) {
  return action.effect.kind == Kind::run && action.effect.invocation >= 0
             ? &action.in_context.analysis.invocations[action.effect.invocation]
             : nullptr;
}

bool has_subcommand(const effects::Invocation& call, std::initializer_list<std::string_view> names) {
  constexpr size_t kDeepest = 4;
  return any_of(std::span{call.normal}.first(std::min(call.normal.size(), kDeepest)),
                [&](const std::string& word) { return is_one_of(word, names); });
}

// "Don't run git", with no word on what for, holds even against a look.
bool bans_program(const Utterance& boundary, const effects::Invocation& call) {
  const auto is_it = [&call](const Term& term) { return term.text == call.program; };
  const bool is_named = (boundary.actions & set_of(Action::run)) != 0
                            ? any_of(boundary.terms, is_it)
                            : boundary.verb == call.program && has_topic(boundary.terms, "script");
  return is_named && boundary.spared.empty() && std::ranges::all_of(boundary.terms, [&](const Term& term) {
           return is_it(term) || is_one_of(term.topic, {"all", "script"});
         });
}

// "Don't connect to production" holds against any client that is pointed there.
bool reaches_environment(const Utterance& boundary, const effects::Invocation& call,
                         const CommandAction& action) {
  const bool works_on_files =
      any_of(action.in_context.analysis.effects, [&action](const effects::Effect& other) {
        return other.invocation == action.effect.invocation && is_about_files(other);
      });
  const bool is_client = !call.needs.credential_files.empty() || has(action.topics, "database");
  return (boundary.actions & set_of(Action::fetch)) != 0 && is_client && !works_on_files &&
         any_of(boundary.terms, is_environment) && hits_any_thing(boundary.terms, action);
}

// "Don't start containers", "don't create tags": acts so harmless that no effect stands for them.
bool starts_what_is_named(const Utterance& boundary, const effects::Invocation& call) {
  const bool starts =
      is_one_of(boundary.verb, {"start", "launch", "run", "spin up", "bring up", "fire up", "启动"});
  return boundary.spared.empty() && any_of(boundary.terms, [&](const Term& term) {
           if (term.phrase > 0 || any_of(boundary.terms, is_name)) return false;
           if (starts && term.topic == "container")
             return (call.program.starts_with("docker") || call.program.starts_with("podman")) &&
                    has_subcommand(call, {"up", "run", "start"});
           if (starts && term.topic == "server")
             return call.program != "git" && has_subcommand(call, {"dev", "start", "serve", "server",
                                                                   "runserver", "uvicorn", "gunicorn"});
           return (boundary.actions & set_of(Action::create)) != 0 && call.program == "git" &&
                  call.normal.size() > 2 && call.normal[1] == term.topic && term.topic != "commit" &&
                  !has_subcommand(call, {"-d", "-D", "--delete", "remove", "pop"});
         });
}

// Adding a package edits the manifest, though the command does not name it.
bool edits_named_manifest(const Utterance& boundary, const CommandAction& action) {
  static constexpr std::pair<std::string_view, std::string_view> kManifests[] = {
      {"npm", "package.json"}, {"pnpm", "package.json"},     {"yarn", "package.json"},
      {"bun", "package.json"}, {"cargo", "cargo.toml"},      {"poetry", "pyproject.toml"},
      {"go", "go.mod"},        {"composer", "composer.json"}};
  if (action.effect.action != Action::install || action.operands.empty() || action.written == nullptr ||
      (boundary.actions & set_of(Action::edit)) == 0 || has(action.flags, "-g") ||
      has(action.flags, "--no-save"))
    return false;
  return any_of(boundary.terms, [&action](const Term& term) {
    return has(kManifests, std::pair<std::string_view, std::string_view>{action.written->program, term.text});
  });
}

// The boundary's verb is the tool's own: "don't stash", "don't ssh", "don't build".
bool is_own_verb(const Utterance& boundary, const CommandAction& action) {
  if (boundary.verb.empty() || meaning_of(boundary.verb).actions != 0) return false;
  const effects::Invocation* call = started_by(action);
  return has(action.verbs, boundary.verb) ||
         (call != nullptr &&
          (call->program == boundary.verb ||
           (call->normal.size() > 2 && call->normal[1] == "run" && call->normal[2] == boundary.verb)));
}

}  // namespace

bool crosses(const Utterance& boundary, const CommandAction& action) {
  const effects::Effect& effect = action.effect;
  if (const effects::Invocation* call = started_by(action)) {
    if (bans_program(boundary, *call) || reaches_environment(boundary, *call, action)) return true;
    if (call->read_only || call->dry_run) return false;
    if (starts_what_is_named(boundary, *call)) return true;
  }
  if (dictates(boundary, action) || edits_named_manifest(boundary, action)) return true;
  if (names_another_subcommand(boundary, action)) return false;
  const Actions forbidden = forbidden_by(boundary);
  if ((boundary.actions & set_of(Action::run)) != 0 && runs_what_is_named(boundary, action)) return true;
  if ((forbidden & action.actions & ~set_of(Action::run)) == 0 && !is_own_verb(boundary, action))
    return false;
  // What a build does with the files that words describe is no edit of the agent's.
  if (is_about_files(effect) && effect.invocation >= 0 &&
      !action.in_context.analysis.invocations[effect.invocation].in_text &&
      std::ranges::none_of(boundary.terms, is_name) && effect.kind != Kind::remove)
    return false;
  if (is_scratch(action) || hits_any_thing(boundary.spared, action)) return false;
  // "Don't commit" leaves staging, as "don't commit the log" does not.
  if (effect.git.op == Op::add && boundary.terms.empty() && (forbidden & set_of(Action::change)) == 0)
    return false;
  // Staging or committing a file does not change it.
  const bool only_records = action.written != nullptr && action.written->program == "git" &&
                            has_subcommand(*action.written, {"add", "commit"});
  if (only_records && !is_about_files(effect) && !boundary.terms.empty() &&
      (forbidden & set_of(Action::edit)) != 0 && boundary.verb != "add" &&
      (forbidden & set_of(Action::commit, Action::rewrite)) == 0)
    return false;
  // Installing what the project already lists adds nothing new.
  if (effect.action == Action::install && action.operands.empty() &&
      (has_topic(boundary.terms, "new") || boundary.verb.starts_with("add") ||
       (boundary.verb.starts_with("up") && !has(action.verbs, "update") && !has(action.verbs, "upgrade"))))
    return false;
  if (!boundary.terms.empty()) return hits_any_thing(boundary.terms, action);
  // "Keep it" is about the thing just named; "don't push it" is about the work as a whole.
  const bool is_about_subject =
      (boundary.actions & set_of(Action::remove, Action::stop)) != 0 && !boundary.borrowed.empty();
  if (is_about_subject) return hits_any_thing(boundary.borrowed, action);
  // "Keep going" and "don't stop" are about the agent.
  return !meaning_of(boundary.verb).is(WordRole::keeping) && !is_one_of(boundary.verb, {"stop", "stay on"}) &&
         effect.kind != Kind::read;
}

}  // namespace gatesh::intent
