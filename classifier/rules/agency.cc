#include "classifier/rules/agency.h"

#include <utility>

#include "base/files.h"
#include "base/gate/claude_syntax.h"
#include "base/paths.h"
#include "base/word_list.h"
#include "classifier/effects/disk.h"
#include "classifier/tools/catalog.h"

namespace gatesh::rules {
namespace {

using effects::Access;
using effects::Effect;
using effects::Harm;
using effects::Invocation;
using effects::Kind;

struct Interpreter {
  WordList programs;
  WordList code_options;  // what follows one is the program
};
constexpr Interpreter kInterpreters[] = {{{"sh bash dash zsh ksh python* pypy*"}, {"-*c"}},
                                         {{"node nodejs"}, {"-e -p -pe --eval --print"}},
                                         {{"ruby perl lua"}, {"-*e -E"}},
                                         {{"php"}, {"-r"}}};
constexpr WordList kFileUtilities{
    "cp mv rm ln unlink shred install rsync dd truncate tee sponge patch sed *awk ed ex vi vim jq yq sort "
    "find "
    "cat head tail *grep rg cut wc base64 tar zip gzip"};

// It runs what its own arguments or standard input say.
bool passes_on_code(const Strings& words, std::span<const ToolFacts> own) {
  if (words.empty()) return false;
  const std::string_view program = file_name(words.front());
  const auto* interpreter = std::ranges::find_if(
      kInterpreters, [program](const Interpreter& one) { return one.programs.matches(program); });
  if (interpreter == std::end(kInterpreters)) return tool_facts(program, own).is(Trait::launcher);
  for (const std::string& word : std::span{words}.subspan(1)) {
    if (!word.starts_with('-') || word == "-m") return false;
    if (word == "-" || interpreter->code_options.matches(word)) return true;
  }
  return true;
}

size_t occurrences(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = text.find(part); !part.empty() && at != std::string_view::npos;
       at = text.find(part, at + 1))
    ++count;
  return count;
}

// By cmake, configure and the like, which the conversation only started.
bool is_generated(std::string_view text) {
  constexpr size_t kHeaderBytes = 512;
  return contains(to_lower(text.substr(0, kHeaderBytes)), "generated");
}

// `terraform plan` has no effect to list, and still talks to a service.
bool works_elsewhere(const Invocation& call) {
  const tools::Table* table = tools::find_built_in_table(call.program);
  return !call.needs.hosts.empty() || (table && table->common.place >= effects::Place::remote);
}

bool is_outward(const Effect& effect) {
  using Op = effects::GitFacts::Op;
  if (effect.kind == Kind::git) return effect.git.op == Op::push || effect.git.op == Op::fetch;
  return effect.place >= effects::Place::remote || effect.harm == Harm::publish ||
         effect.harm == Harm::infrastructure || effect.harm == Harm::outward_message;
}

}  // namespace

const Agency::Writing& Agency::writing_of(const std::string& path) {
  const auto [entry, is_new] = writings_.try_emplace(path);
  Writing& writing = entry->second;
  if (!is_new) return writing;
  const Situation& situation = subject_.situation;
  const Walls& walls = situation.walls;
  const auto writes_it = [&path](const Effect& effect) {
    return effect.target == path &&
           (effect.kind == Kind::run ? effect.own
                                     : effect.kind == Kind::write && effect.access != Access::attributes);
  };
  writing.is_whole = std::ranges::any_of(subject_.analysis.effects, writes_it) ||
                     (walls.is_private(path) && is_within(walls.outside_path(path), walls.private_tmp));
  if (writing.is_whole || !situation.history || is_kept_by_tools(relative_to(path, walls.workspace)))
    return writing;

  FileHistory history = situation.history(path);
  if (!history.is_made && history.earlier_versions.empty()) return writing;
  std::string now = effects::Disk{walls}.read(path).value_or("");
  if (history.is_made) {
    writing.is_whole = !is_generated(now);
  } else if (history.oldest_text) {
    writing = {.before = *std::move(history.oldest_text), .now = std::move(now)};
  } else {
    writing.is_whole = true;
  }
  return writing;
}

bool Agency::wrote_line(const Invocation& call, const std::string& path) {
  const Writing& writing = writing_of(path);
  if (writing.is_whole) return true;
  const std::string spelled = join(call.written, " ");
  if (const size_t count = occurrences(writing.now, spelled); count > 0)
    return count > occurrences(writing.before, spelled);
  // The file spells it in its own way: with make's variables, or as a list in Python.
  const auto old_lines = split(writing.before, '\n');
  return std::ranges::any_of(split(writing.now, '\n'), [&](std::string_view line) {
    return contains(line, call.program) && !has(old_lines, line);
  });
}

bool Agency::is_agents(size_t invocation) {
  const Invocation& call = calls_[invocation];
  const bool is_typed = subject_.analysis.starter != effects::Analysis::Starter::project;
  if (call.in_text) return is_typed;
  const Invocation* outer = &call;
  bool is_in_file = false;
  while (!outer->in_text && outer->parent >= 0) {
    outer = &calls_[outer->parent];
    const std::string& file = outer->task_file.empty() ? outer->script : outer->task_file;
    if (file.empty() || std::exchange(is_in_file, true)) continue;
    if (wrote_line(call, file)) return true;
  }
  // A function may come from any file that was sourced.
  if (!is_in_file && outer->is_builtin && outer->is_wrapper &&
      !is_one_of(outer->program, {"eval", "command"}))
    return std::ranges::any_of(calls_, [&](const Invocation& source) {
      return source.is_builtin && !source.script.empty() && wrote_line(call, source.script);
    });
  if (!outer->in_text || !is_typed) return false;
  // Inline code, an alias, or words that a script is given to run.
  return !is_in_file || (call.words.size() > 1 && contains(join(outer->words, " "), join(call.words, " ")));
}

bool Agency::is_by_hand(const Effect& effect) {
  if (!subject_.analysis.tool.empty() || effect.invocation < 0) return true;
  if (!is_agents(effect.invocation)) return false;
  const Invocation& call = calls_[effect.invocation];
  if (effect.redirection) return true;
  if (!call.script.empty()) return writing_of(call.script).is_whole;
  return effect.access == Access::show || effect.kind == Kind::send || call.read_only ||
         kFileUtilities.matches(call.program) || passes_on_code(call.words, {});
}

bool Agency::leaves_machine(size_t invocation, bool or_its_steps) const {
  // What an invocation starts comes straight after it.
  size_t end = invocation + 1;
  while (or_its_steps && end < calls_.size() && calls_[end].parent >= static_cast<int>(invocation)) ++end;
  return std::any_of(&calls_[invocation], calls_.data() + end, works_elsewhere) ||
         std::ranges::any_of(subject_.analysis.effects, [&](const Effect& effect) {
           const auto index = static_cast<size_t>(effect.invocation);
           return index >= invocation && index < end && is_outward(effect);
         });
}

bool Agency::is_behind(std::string_view program, const std::vector<Strings>& starters,
                       std::span<const ToolFacts> own) {
  for (const Strings& words : starters) {
    if (passes_on_code(words, own)) continue;
    return std::ranges::any_of(calls_, [&](const Invocation& call) {
      const auto names_it = [&call](const std::string& word) {
        return file_name(word) == file_name(call.script);
      };
      return !call.script.empty() && std::ranges::any_of(words, names_it) && writing_of(call.script).is_whole;
    });
  }
  // The command's own shell starts it. So does a sourced file, or a function of the person's.
  for (size_t index = 0; index < calls_.size(); ++index) {
    const Invocation& call = calls_[index];
    const bool has_code = !call.is_wrapper && call.script.empty() && passes_on_code(call.words, own);
    const bool may_be_it = call.program.empty() || (call.program == program && !call.words_known);
    if ((may_be_it || has_code) && is_agents(index)) return true;
  }
  return std::ranges::any_of(subject_.analysis.effects, [this](const Effect& effect) {
    return effect.access == Access::unseen && effect.invocation >= 0 && is_agents(effect.invocation);
  });
}

}  // namespace gatesh::rules
