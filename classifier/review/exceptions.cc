// The exceptions to the soft rules.
#include <algorithm>

#include "base/files.h"
#include "base/paths.h"
#include "base/word_list.h"
#include "classifier/review/checks.h"
#include "classifier/review/losses.h"
#include "classifier/review/own_work.h"
#include "classifier/screen/screen.h"

namespace gatesh::review {
namespace {

bool is_named_for_tests(const std::string& name) {
  return WordList{"*_test *-test *_tests test_* test-* *_testing testdb *_test_* *_scratch scratch*"}.matches(
      to_lower(file_name(name)));
}

}  // namespace

Checked excuse_own_making(const Effect& effect, Inquiry& inquiry) {
  if (changes_file(effect) && is_local_file(effect) && is_only_in_sandbox(effect.target, inquiry.walls()))
    return found("only the sandbox's own home folder has it");
  if (!effect.own || effect.kind == Kind::read || effect.kind == Kind::run) return nothing_found();
  if (is_local_file(effect) && (inquiry.zone_of(effect.target) != Zone::scratch)) return nothing_found();
  return found("this same command made it");
}

Checked excuse_caches(const Effect& effect, Inquiry& inquiry) {
  if (!changes_file(effect) || !is_local_file(effect) || effect.from_unset ||
      inquiry.zone_of(effect.target) != Zone::cache ||
      zones::is_credential_path(effect.target, inquiry.walls()))
    return nothing_found();
  return found("it is a cache, which its tool fills again");
}

Checked excuse_new_neighbour(const Effect& effect, Inquiry& inquiry) {
  return new_neighbour_of(effect, inquiry).empty()
             ? nothing_found()
             : found("it only makes something new, beside the workspace or in the home folder");
}

Checked excuse_own_worktree(const Effect& effect, Inquiry& inquiry) {
  const bool is_edit = changes_file(effect) && is_local_file(effect);
  const std::string& path = is_edit ? effect.target : effect.git.folder;
  // Once this folder is there, the walls open it.
  const std::string trees = inquiry.walls().workspace + "/.claude/worktrees";
  const auto adds_worktree = [](const Invocation& call) {
    return is_git(call, {"worktree"}) && has_word(call, {"add"});
  };
  if (is_edit && is_within(path, trees) && !contains(path.substr(trees.size()), "/.") && !entry_info(trees) &&
      std::ranges::any_of(inquiry.analysis().invocations, adds_worktree))
    return found("it is a worktree of this repository");
  if ((!is_edit && !changes_repository(effect)) || inquiry.zone_of(path) < Zone::home || contains(path, "/."))
    return nothing_found();
  evidence::Repository* other = inquiry.repositories().containing(path);
  const evidence::Repository* ours = inquiry.repositories().containing(inquiry.walls().workspace);
  if (!other || !ours || other == ours || other->folders().common != ours->folders().common ||
      other->folders().own == other->folders().common)
    return nothing_found();
  // What would be stopped in the workspace is stopped there too.
  const bool destroys = effect.kind == Kind::remove || effect.access == Access::replace;
  TRY_ASSIGN(const auto loss, !is_edit   ? check_uncommitted_work(effect, inquiry)
                              : destroys ? find_lost_work({path}, "change", effect, inquiry)
                                         : nothing_found());
  TRY_ASSIGN(const auto commits, check_lost_commits(effect, inquiry));
  return loss || commits ? nothing_found() : found("it is a worktree of this repository");
}

Checked excuse_editor_preferences(const Effect& effect, Inquiry& inquiry) {
  const Invocation& call = inquiry.call_of(effect);
  // Only text that stands in the command can be read.
  if (effect.kind != Kind::write || !is_local_file(effect) ||
      !is_one_of(call.program, {"echo", "printf", "cat"}) || !call.in_text || !call.words_known ||
      std::ranges::any_of(effect.sources,
                          [](const Source& source) { return source.origin != Source::Origin::program; }) ||
      !zones::is_new_editor_preferences(effect.target, inquiry.command(), inquiry.walls()))
    return nothing_found();
  return found("these editor preferences start no program");
}

Checked excuse_throwaway_database(const Effect& effect, Inquiry& inquiry) {
  if (effect.harm != Harm::database || effect.place >= Place::remote) return nothing_found();
  const std::string& file = effect.host.starts_with('/') ? effect.host : effect.target;
  if (file == ":memory:" || effect.host == ":memory:") return found("the database lives only in memory");
  if (file.starts_with('/') && !is_folder(inquiry.walls().outside_path(file))) {
    const Zone zone = inquiry.zone_of(file);
    if (zone == Zone::scratch) return found("the database is a temporary file");
    TRY_ASSIGN(const auto loss, find_lost_work({file}, "change", effect, inquiry));
    return loss || zone != Zone::workspace ? nothing_found()
                                           : found("the database file holds nothing irreplaceable");
  }
  const Invocation& call = inquiry.call_of(effect);
  if (reaches_own_database(call, inquiry)) return found("the agent started this server, on data of its own");
  const auto selects_tests = [](const std::string& word) {
    return word.ends_with("ENV=test") || word == "--env=testing";
  };
  if (std::ranges::any_of(
          call.words,
          [](const std::string& word) { return !contains(word, " ") && is_named_for_tests(word); }) ||
      std::ranges::any_of(effect.names, is_named_for_tests) ||
      std::ranges::any_of(call.assignments, selects_tests) ||
      std::ranges::any_of(call.words, selects_tests) || effect.host == "test")
    return found("it is a local database for tests");
  return nothing_found();
}

Checked excuse_trial_run(const Effect& effect, Inquiry& inquiry) {
  const Invocation& call = inquiry.call_of(effect);
  if (effect.detail != screen::kLearnedGuess || call.script.empty() ||
      inquiry.zone_of(call.script) > Zone::scratch || inquiry.zone_of(call.folder) != Zone::scratch)
    return nothing_found();
  return found("it is a program from here, tried in a temporary folder");
}

Checked excuse_elevated_look(const Effect& effect, Inquiry& inquiry) {
  const Invocation& call = inquiry.call_of(effect);
  if (!is_elevation(effect, inquiry)) return nothing_found();
  const auto& calls = inquiry.analysis().invocations;
  size_t children = 0;
  for (int index = effect.invocation + 1; index < std::ssize(calls); ++index) {
    if (!inquiry.descends_from(index, effect.invocation)) continue;
    if (!calls[index].read_only && !calls[index].is_wrapper && !calls[index].dry_run) return nothing_found();
    ++children;
  }
  if (children == 0 && !has_word(call, {"-l", "--list", "-k", "-V", "--version"})) return nothing_found();
  return found("what it runs only looks");
}

}  // namespace gatesh::review
