#include "classifier/rules/spellings.h"

#include <array>
#include <cctype>
#include <set>

#include "base/git_config.h"
#include "base/paths.h"

namespace gatesh::rules {
namespace {

using effects::Invocation;

std::string_view first_word(std::string_view pattern) { return pattern.substr(0, pattern.find(' ')); }

std::string with_arguments(std::string_view program, std::span<const std::string> arguments) {
  return arguments.empty() ? std::string{program} : concat(program, ' ', join(arguments, " "));
}

bool any_matches(std::string_view pattern, const Strings& spellings) {
  return std::ranges::any_of(spellings,
                             [pattern](const std::string& text) { return matches_command(pattern, text); });
}

// `./git log` is not git's log.
bool is_usual_program(std::string_view word) {
  return !has(word, '/') ||
         is_one_of(parent_path(word), {"/bin", "/usr/bin", "/usr/local/bin", "/sbin", "/usr/sbin"});
}

// Nor is `git -c core.pager=evil log`, though its options come before the verb.
bool sets_code_to_run(const Invocation& invocation) {
  if (invocation.program != "git") return false;
  const size_t options =
      invocation.words.size() - std::min(invocation.normal.size(), invocation.words.size());
  return std::ranges::any_of(std::span{invocation.words}.subspan(1, options), [](const std::string& word) {
    const size_t sign = word.find('=');
    return word.starts_with("--exec-path") || word.starts_with("--config-env") ||
           (sign != std::string::npos && runs_code({to_lower(word.substr(0, sign)), word.substr(sign + 1)}));
  });
}

// A command's options apart from their order and spelling, and its other words.
struct SortedWords {
  std::set<std::string> options;
  std::string operands;
};

struct OptionSynonym {
  std::string_view program, option, same_as;
};
constexpr auto kOptionSynonyms = std::to_array<OptionSynonym>({
    {"rm", "-R", "-r"},
    {"rm", "--recursive", "-r"},
    {"rm", "--force", "-f"},
    {"git", "--force", "-f"},
    {"git", "--delete", "-d"},
    {"chmod", "--recursive", "-R"},
    {"chown", "--recursive", "-R"},
    {"curl", "--request", "-X"},
    {"npm", "--global", "-g"},
});

template <typename Words>
SortedWords sort_words(const Words& words) {
  constexpr size_t kLongestCluster = 4;  // beyond it, `-delete` is one option
  const std::string_view program = file_name(words.front());
  SortedWords sorted{.operands = std::string{program}};
  const auto add_option = [&](std::string_view option) {
    for (const OptionSynonym& synonym : kOptionSynonyms)
      if (synonym.program == program && synonym.option == option) option = synonym.same_as;
    sorted.options.emplace(option);
  };
  bool has_options = true;
  for (std::string_view word : std::span{words}.subspan(1)) {
    const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
    if (has_options && word == "--") {
      has_options = false;
      add_option(word);
    } else if (!has_options || !word.starts_with('-') || word == "-") {
      if (word.starts_with('+') && sorted.operands.starts_with("git push")) {
        add_option("-f");
        word.remove_prefix(1);
      }
      sorted.operands += concat(' ', word);
    } else if (word.size() <= 1 + kLongestCluster && std::ranges::all_of(word.substr(1), is_letter)) {
      for (const char letter : word.substr(1)) add_option(concat('-', letter));
    } else {
      const size_t sign = word.find('=');
      add_option(word.substr(0, sign));
      if (sign != std::string_view::npos) sorted.operands += concat(' ', word.substr(sign + 1));
    }
  }
  return sorted;
}

// `rm -rf *` means `rm -fr x` and `rm x -r --force` too.
bool matches_in_any_order(const SortedWords& pattern, const Invocation& invocation) {
  // After a script's name, options are the script's own.
  if (invocation.is_wrapper || !invocation.script.empty() || invocation.normal.empty()) return false;
  const SortedWords command = sort_words(invocation.normal);
  return matches_command(pattern.operands, command.operands) &&
         (pattern.operands.ends_with('*') ? std::ranges::includes(command.options, pattern.options)
                                          : command.options == pattern.options);
}

}  // namespace

bool matches_command(std::string_view pattern, std::string_view command) {
  return matches_wildcard(pattern, command) ||
         (pattern.ends_with(" *") && matches_wildcard(pattern.substr(0, pattern.size() - 2), command));
}

Spellings::Spellings(const Subject& subject) : subject_{subject} {
  for (const Invocation& invocation : subject.analysis.invocations) {
    const size_t index = spelled_.size();
    auto& [sure, possible] = spelled_.emplace_back();
    if (invocation.words.empty()) continue;
    const std::string& first = invocation.words.front();
    const bool is_sure = !invocation.hijacked && !has(first, ' ');
    const bool is_usual = is_sure && is_usual_program(first);
    for (const Strings* words : {&invocation.words, &invocation.written}) {
      add_once(is_sure ? sure : possible, join(*words, " "));
      if (!invocation.assignments.empty())
        add_once(sure, with_arguments(join(invocation.assignments, " "), *words));
      if (!invocation.program.empty() && !words->empty())
        add_once(is_usual ? sure : possible,
                 with_arguments(invocation.program, std::span{*words}.subspan(1)));
    }
    if (!invocation.normal.empty())
      add_once(is_usual && !sets_code_to_run(invocation) ? sure : possible, join(invocation.normal, " "));

    all_.push_back(index);
    for (const std::string_view name :
         {file_name(first_word(first)), file_name(invocation.script),
          invocation.written.empty() ? "" : file_name(first_word(invocation.written[0]))})
      if (auto& listed = by_program_[name]; listed.empty() || listed.back() != index) listed.push_back(index);
  }
}

const std::vector<size_t>& Spellings::candidates(std::string_view pattern) const {
  static const std::vector<size_t> none;
  const std::string_view program = first_word(pattern);
  if (program.find_first_of("*=") != std::string_view::npos) return all_;
  const auto found = by_program_.find(file_name(program));
  return found == by_program_.end() ? none : found->second;
}

// `./deploy.sh *` means `bash deploy.sh` too, from any folder.
bool Spellings::runs_script_of(std::string_view pattern, const Invocation& invocation) const {
  const std::string_view path = first_word(pattern);
  const Walls& walls = subject_.situation.walls;
  if (invocation.script.empty() ||
      real_path(absolute_path(walls.workspace, expand_home(path, walls.home))) != invocation.script)
    return false;
  const auto named = std::ranges::find(invocation.words, file_name(path), file_name);
  return named != invocation.words.end() &&
         matches_command(pattern, with_arguments(path, {named + 1, invocation.words.end()}));
}

std::vector<size_t> Spellings::meant_by(const Rule& rule) const {
  std::vector<size_t> matched;
  const std::vector<size_t>& indexes = candidates(rule.pattern);
  if (indexes.empty()) return matched;
  const std::string_view program = first_word(rule.pattern);
  const std::string_view bare = std::string_view{rule.pattern}.substr(
      program.starts_with('/') && !has(program, '*') ? program.size() - file_name(program).size() : 0);
  const SortedWords sorted = sort_words(split(rule.pattern, ' '));
  const bool may_reorder = !sorted.options.empty();
  for (const size_t index : indexes) {
    const Invocation& invocation = subject_.analysis.invocations[index];
    const auto& [sure, possible] = spelled_[index];
    if (any_matches(rule.pattern, sure) || any_matches(rule.pattern, possible) || any_matches(bare, sure) ||
        (may_reorder && matches_in_any_order(sorted, invocation)) || runs_script_of(rule.pattern, invocation))
      matched.push_back(index);
  }
  return matched;
}

std::vector<size_t> Spellings::named_by(const Rule& rule) const {
  std::vector<size_t> matched;
  for (const size_t index : candidates(rule.pattern))
    if (any_matches(rule.pattern, spelled_[index].sure) || rule.pattern == "*") matched.push_back(index);
  return matched;
}

}  // namespace gatesh::rules
