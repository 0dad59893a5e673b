// Walks a syntax tree as bash would run it, following each way that it could go, and collects the facts.
// Control flow is in control_flow.cc, simple commands in simple_command.cc, redirections in redirections.cc.
#pragma once

#include <deque>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "classifier/effects/disk.h"
#include "classifier/effects/effects.h"
#include "classifier/effects/state.h"
#include "classifier/shell/parser.h"

namespace gatesh::effects {

// Past any of these, Analysis::limit_passed is set.
inline constexpr size_t kMaxSteps = 200'000;                  // commands, words and effects, loops unrolled
inline constexpr size_t kMaxBytesHandled = size_t{64} << 20;  // expanded, or parsed from scripts
inline constexpr int kMaxDepth = 24;  // wrappers, functions and scripts inside one another

// What holds for everything inside a wrapper, script or function.
struct Frame {
  std::string_view source;        // the text being walked
  bool source_is_command = true;  // else `span` stays that of the call
  Span span;
  int invocation = -1;
  int depth = 0;
  int loops = 0;
  Place place = Place::local;
  std::string host;
  bool in_text = true;
  bool elevated = false;
  bool is_behind_unknown_program = false;
  bool status_is_tested = false;  // `set -e` does not apply
  bool concurrent = false;        // in a pipeline or in the background
  bool unreachable = false;
  bool redirecting = false;
  std::string absent_file;  // a test has just shown that it does not exist
  Value gaps;               // unknown if `source` has gaps, and marked as they are
};

class Walker {
 public:
  Walker(const Situation& given, ExtraTables extra)
      : situation{given}, extra_tables{extra}, disk{given.walls} {}

  // Restores the context when it ends.
  class Scope {
   public:
    explicit Scope(Walker& walker) : walker_{walker}, saved_{walker.context} {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { walker_.context = std::move(saved_); }

   private:
    Walker& walker_;
    Frame saved_;
  };

  // ---- Running. Each replaces `states` with the ways that things could stand afterwards.

  void run(const shell::List& list, States& states);
  // Parses and runs text that is not the command's own.
  void run_text(const Value& text, States& states);
  // Runs a list in a subshell, and returns what it prints.
  Value capture(const shell::List& list, State& state);
  // Runs the traps that a shell would run on its way out.
  void finish_shell(States& states);
  // Runs expanded words. `invocation` has what only the caller knows: how they were written.
  enum class Lookup { everything, skip_functions, programs_only };
  void run_words(Values words, Invocation invocation, Lookup lookup, States& states);

  // ---- Variables

  // Looks in the state, then in the environment.
  [[nodiscard]] Variable variable(const State& state, std::string_view name);
  // As a program would get it; empty if it is not exported. Records nothing.
  [[nodiscard]] Value exported(const State& state, std::string_view name) const;
  // The value of a variable from outside the command, marked and recorded if it is a secret.
  [[nodiscard]] Value setting_value(std::string_view name, std::string_view text);
  void assign(State& state, std::string_view name, Values items);
  void assign(State& state, const shell::Assignment& assignment);

  // ---- Facts

  // Fills in where it comes from. The reference lasts as long as the walker.
  Effect& emit(Effect effect);
  [[nodiscard]] size_t effect_count() const { return effects_.size(); }
  [[nodiscard]] Effect& effect_at(size_t index) { return effects_[index]; }
  // An unknown value from that source. `effect` is the read or reveal to update if it is printed.
  [[nodiscard]] Value from_source(Source source, Effect* effect = nullptr);
  [[nodiscard]] std::vector<Source> sources_of(const Value& value) const;
  [[nodiscard]] bool comes_from(const Value& value, Source::Origin origin) const;
  // The data reaches the command's own output.
  void show(const Value& value);
  [[nodiscard]] std::string_view source_of(shell::SourceRange span) const {
    return context.source.substr(std::min<size_t>(span.begin, context.source.size()), span.end - span.begin);
  }
  // Keeps a tree for as long as functions may point into it.
  const shell::Word& keep(shell::Word word) { return kept_words_.emplace_back(std::move(word)); }
  // Counts work. False once a limit has been passed.
  bool spend(size_t steps, size_t bytes = 0);
  void pass_limit(std::string_view what);
  struct Progress {
    size_t steps = 0;
    size_t bytes = 0;
    size_t effects = 0;
    bool was_stopped = false;
    size_t steps_held_back = 0;
  };
  // Once a few scripts have been given up on, each later one gets only a short look. Call the next after it.
  [[nodiscard]] Progress begin_script();
  // True if a script begun at `start` has used up the limits by itself, as `configure` does. It then counts
  // like one too large to read: the walk goes on after it, and only what it surely does is kept.
  [[nodiscard]] bool give_up_on_script(const std::string& digest, const Progress& start);

  [[nodiscard]] Analysis finish() &&;

  const Situation& situation;
  ExtraTables extra_tables;
  Disk disk;
  Frame context;
  std::deque<Invocation> invocations;
  Strings scripts_given_up;  // their digests
  // The file that the last `test` looked for, and the outcome which means that it is not there.
  struct FileTest {
    std::string path;
    Outcome if_absent = Outcome::failure;
  } file_test;
  // Where data written to a descriptor other than 1 and 2 may go: a coprocess, `>(…)`, a socket or a file.
  struct Channel {
    const shell::List* list = nullptr;
    Value target;
    Span span;
  };
  std::vector<Channel> open_channels;
  void write_to_channels(const Value& data, State& state);
  // The variables that each running function has made local, with their outer values.
  std::vector<std::map<std::string, std::optional<Variable>>> locals;

 private:
  void run(const shell::Statement& statement, States& states);
  void run(const shell::Pipeline& pipeline, States& states);
  void run(const shell::Command& command, States& states);
  void run_stages(const shell::Pipeline& pipeline, State& state);
  void run_redirected(const shell::Command& command, States& states);
  void deliver(const Channel& channel, const Value& data, Access access, State& state);
  void run_node(const shell::Command& command, States& states);
  // Runs code in the states whose outcome may be `taken_on`, which it takes out of `states` and returns.
  template <typename Run>
  States run_branch(States& states, Outcome taken_on, Run run_it);
  template <typename Run>
  void run_unreachable(State state, Run run_it);
  template <typename Pass>
  void repeat(States& states, Pass pass);
  void note_endless_jobs(const shell::List& body);
  void run_condition(const shell::List& condition, States& states);

  // These get exactly one state.
  void visit(const shell::Simple& simple, States& states);
  void visit(const shell::Subshell& subshell, States& states);
  void visit(const shell::Group& group, States& states);
  void visit(const shell::If& choice, States& states);
  void visit(const shell::While& loop, States& states);
  void visit(const shell::For& loop, States& states);
  void visit(const shell::ArithmeticFor& loop, States& states);
  void visit(const shell::CaseClause& choice, States& states);
  void visit(const shell::Test& test, States& states);
  void visit(const shell::Arithmetic& arithmetic, States& states);
  void visit(const shell::Function& function, States& states);
  void visit(const shell::Coprocess& coprocess, States& states);
  void run_definition(const Definition& definition, Values words, States& states);

  struct TrackedSource {
    Source source;
    Effect* effect = nullptr;
  };
  std::deque<Effect> effects_;
  std::list<Effect> dropped_effects_;
  std::vector<TrackedSource> sources_;
  // Functions point into what was parsed.
  struct Parsed {
    std::string text;
    shell::Script script;
  };
  std::list<Parsed> parsed_;
  std::list<shell::Word> kept_words_;
  std::vector<const shell::List*> running_functions_;
  Strings expanding_aliases_;
  std::set<const Effect*> guesses_;  // the uncertain effects of scripts that were given up on
  size_t steps_ = 0;
  size_t bytes_ = 0;
  std::string limit_passed_;
};

}  // namespace gatesh::effects
