// Lists, pipelines, branches and loops. A branch is followed in each state that could take it.
#include "classifier/effects/expand.h"
#include "classifier/effects/programs/programs.h"
#include "classifier/effects/walker.h"

namespace gatesh::effects {
namespace {

// A loop whose condition stays known is followed this far before it is treated as endless.
constexpr int kMaxKnownPasses = 512;
constexpr int kMaxBlurredPasses = 3;
constexpr size_t kMaxCountedPasses = 20;

Outcome opposite(Outcome outcome) {
  if (outcome == Outcome::either) return outcome;
  return outcome == Outcome::success ? Outcome::failure : Outcome::success;
}

bool is_number(const Value& word) {
  return word.known && word.text.find_first_not_of("0123456789") == std::string::npos;
}

bool is_running(const State& state) { return state.flow == Flow::running; }

void move_into(States& states, States more) {
  states.insert(states.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

States only(State state) {
  States states;
  states.push_back(std::move(state));
  return states;
}

// A subshell starts with no traps, and its output is collected apart.
States subshell_of(State& state) {
  Value output = std::exchange(state.output, {});
  States child = only(state);
  state.output = std::move(output);
  state.files = {};  // they come back from the child, which can then change them without a copy
  child[0].traps.clear();
  return child;
}

// Settles `break` and `continue` after a pass, and moves the states that leave the loop to `done`.
void end_pass(States& states, States& done) {
  States staying;
  for (State& state : states) {
    const bool stays = is_running(state) || (state.flow == Flow::continuing && state.loops_to_leave <= 1);
    if ((state.flow == Flow::breaking || state.flow == Flow::continuing) && --state.loops_to_leave <= 0) {
      state.flow = Flow::running;
      state.loops_to_leave = 0;
    }
    (stays ? staying : done).push_back(std::move(state));
  }
  states = std::move(staying);
  compact(states);
  compact(done);
}

}  // namespace

// The command's own text is judged even where no state leads, so that nothing hides behind `false &&`.
template <typename Run>
void Walker::run_unreachable(State state, Run run_it) {
  if (!context.in_text || context.loops > 0) return;
  const Scope scope{*this};
  context.unreachable = true;
  state.flow = Flow::running;
  state.output = {};
  States states = only(std::move(state));
  run_it(states);
  for (const State& end : states) show(end.output);
}

template <typename Run>
States Walker::run_branch(States& states, Outcome taken_on, Run run_it) {
  States taken;
  States skipped;
  for (State& state : states) {
    if (is_running(state) && state.outcome == Outcome::either) {
      taken.push_back(state);
      taken.back().outcome = taken_on;
      state.outcome = opposite(taken_on);
    }
    (is_running(state) && state.outcome == taken_on ? taken : skipped).push_back(std::move(state));
  }
  states = std::move(skipped);
  const Scope scope{*this};
  if (!file_test.path.empty() && file_test.if_absent == taken_on) context.absent_file = file_test.path;
  if (!taken.empty())
    run_it(taken);
  else if (!states.empty())
    run_unreachable(states.front(), run_it);
  return taken;
}

// `pass` runs the loop once, and moves the states in which it ends to its second argument. While those are
// certain, the passes are followed one by one; after that, what changes between passes becomes unknown.
template <typename Pass>
void Walker::repeat(States& states, Pass pass) {
  const Scope scope{*this};
  ++context.loops;
  States done;
  int blurred_passes = 0;
  for (int count = 1; !states.empty() && spend(1); ++count) {
    State before = states.front();
    const bool was_alone = states.size() == 1;
    const bool is_certain = pass(states, done);
    end_pass(states, done);
    if (states.empty()) break;
    const bool moves_on =
        states.front().input != before.input || states.front().parameters != before.parameters;
    if (is_certain && moves_on && count < kMaxKnownPasses) continue;
    State after = before;
    for (const State& state : states) blur(after, state);
    before.output = after.output;
    before.outcome = after.outcome;
    // Each pass makes marks of its own, so what changes is not waited for beyond a few.
    const bool is_settled = (was_alone && after == before) || ++blurred_passes == kMaxBlurredPasses;
    states = only(std::move(after));
    if (is_settled) break;
  }
  move_into(states, std::move(done));
  compact(states);
}

void Walker::run(const shell::List& list, States& states) {
  for (const shell::Statement& statement : list) {
    if (std::ranges::any_of(states, is_running))
      run(statement, states);
    else
      run_unreachable(states.front(), [&](States& unreachable) { run(statement, unreachable); });
  }
}

void Walker::run(const shell::Statement& statement, States& states) {
  const auto run_chain = [&](States& chain) {
    for (const shell::Pipeline& pipeline : statement.pipelines) {
      const bool was_tested = context.status_is_tested;
      context.status_is_tested |= &pipeline != &statement.pipelines.back() || pipeline.negated;
      if (pipeline.when == shell::Pipeline::When::always) {
        run(pipeline, chain);
      } else {
        const Outcome taken_on =
            pipeline.when == shell::Pipeline::When::after_success ? Outcome::success : Outcome::failure;
        States taken = run_branch(chain, taken_on, [&](States& branch) { run(pipeline, branch); });
        // The way on which everything ran comes first, so its facts do too.
        move_into(taken, std::move(chain));
        chain = std::move(taken);
        file_test = {};
      }
      context.status_is_tested = was_tested;
      compact(chain);
      if (!spend(cost_of_keeping_apart(chain))) return;
    }
  };
  if (!statement.background) return run_chain(states);
  const Scope scope{*this};
  context.concurrent = true;
  for (State& state : states) {
    if (!is_running(state)) continue;
    States child = subshell_of(state);
    run_chain(child);
    absorb(state, std::move(child));
    state.outcome = Outcome::success;
  }
}

void Walker::run(const shell::Pipeline& pipeline, States& states) {
  file_test = {};
  States after;
  for (State& state : states) {
    States branch = only(std::move(state));
    if (is_running(branch[0])) {
      if (pipeline.commands.size() == 1)
        run(pipeline.commands[0], branch);
      else
        run_stages(pipeline, branch[0]);
      for (State& end : branch) {
        if (pipeline.negated) end.outcome = opposite(end.outcome);
        if (end.exit_on_error && end.outcome == Outcome::failure && !context.status_is_tested &&
            is_running(end))
          end.flow = Flow::exited;
      }
    }
    move_into(after, std::move(branch));
  }
  if (pipeline.commands.size() != 1) file_test = {};
  if (pipeline.negated) file_test.if_absent = opposite(file_test.if_absent);
  states = std::move(after);
}

void Walker::run_stages(const shell::Pipeline& pipeline, State& state) {
  const Scope scope{*this};
  context.concurrent = true;
  const Value input = state.input;
  Value output = std::exchange(state.output, {});
  for (const shell::Command& command : pipeline.commands) {
    if (&command != pipeline.commands.data()) state.input = std::exchange(state.output, {});
    const Scope stage_scope{*this};
    States stage = subshell_of(state);
    run(command, stage);
    finish_shell(stage);
    if (state.last_pipe && &command == &pipeline.commands.back()) {
      for (const State& other : std::span{stage}.subspan(1)) blur(stage[0], other);
      state.variables = stage[0].variables;
    }
    absorb(state, std::move(stage));
  }
  output.append(state.output);
  state.output = std::move(output);
  state.input = input;
  state.outcome = Outcome::either;
}

void Walker::run(const shell::Command& command, States& states) {
  if (!spend(1 + cost_of_copying(states[0]))) return;
  const Span outer = context.span;
  if (context.source_is_command) context.span = {command.span.begin, command.span.end};
  if (command.redirects.empty())
    run_node(command, states);
  else
    run_redirected(command, states);
  context.span = outer;
}

void Walker::run_node(const shell::Command& command, States& states) {
  std::visit([&](const auto& node) { visit(node, states); }, command.node);
}

Value Walker::capture(const shell::List& list, State& state) {
  const Scope scope{*this};
  States child = subshell_of(state);
  child[0].exit_on_error = false;
  run(list, child);
  finish_shell(child);
  Value output = std::exchange(state.output, {});
  absorb(state, std::move(child));
  return std::exchange(state.output, std::move(output));
}

void Walker::finish_shell(States& states) {
  States ended;
  for (State& state : states) {
    States branch = only(std::move(state));
    for (const Value& trap : std::exchange(branch[0].traps, {})) {
      for (State& end : branch) end.flow = Flow::running;
      run_text(trap, branch);
    }
    move_into(ended, std::move(branch));
  }
  states = std::move(ended);
}

void Walker::run_text(const Value& text, States& states) {
  const Scope scope{*this};
  if (++context.depth > kMaxDepth) return pass_limit("nesting");
  if (!spend(1, text.text.size())) return;
  Parsed& parsed = parsed_.emplace_back(Parsed{.text = text.text});
  parsed.script = shell::parse(parsed.text);
  context.source = parsed.text;
  context.source_is_command = false;
  context.gaps = text.with_text(text.known ? "" : kGap);
  if (parsed.script.error && parsed.script.error->over_limit) return pass_limit("a script's size or nesting");
  run(parsed.script.statements, states);
  // Another shell, or other options, may make sense of what bash's grammar does not.
  if (parsed.script.error && text.known)
    emit({.kind = Kind::run,
          .action = Action::run,
          .access = Access::unseen,
          .target = parsed.script.error->text(),
          .certainty = Certainty::unknown,
          .sources = sources_of(text)});
}

void Walker::run_condition(const shell::List& condition, States& states) {
  const bool was_tested = std::exchange(context.status_is_tested, true);
  run(condition, states);
  context.status_is_tested = was_tested;
}

void Walker::visit(const shell::Subshell& subshell, States& states) {
  const Scope scope{*this};
  States child = subshell_of(states[0]);
  run(subshell.body, child);
  finish_shell(child);
  absorb(states[0], std::move(child));
}

void Walker::visit(const shell::Group& group, States& states) { run(group.body, states); }

void Walker::visit(const shell::If& choice, States& states) {
  const Scope scope{*this};
  States done;
  for (const shell::If::Branch& branch : choice.branches) {
    if (states.empty()) {
      run_unreachable(done.front(), [&](States& unreachable) {
        run(branch.condition, unreachable);
        run(branch.body, unreachable);
      });
      continue;
    }
    run_condition(branch.condition, states);
    const FileTest test = file_test;
    move_into(done, run_branch(states, Outcome::success, [&](States& taken) { run(branch.body, taken); }));
    if (!test.path.empty() && test.if_absent == Outcome::failure) context.absent_file = test.path;
  }
  for (State& state : states) state.outcome = Outcome::success;
  if (states.empty())
    run_unreachable(done.front(), [&](States& unreachable) { run(choice.otherwise, unreachable); });
  else
    run(choice.otherwise, states);
  move_into(done, std::move(states));
  states = std::move(done);
}

void Walker::note_endless_jobs(const shell::List& body) {
  if (std::ranges::all_of(body, &shell::Statement::background))
    emit({.kind = Kind::change,
          .harm = Harm::process_kill,
          .action = Action::run,
          .target = "background jobs without end"});
}

void Walker::visit(const shell::While& loop, States& states) {
  repeat(states, [&](States& looping, States& done) {
    run_condition(loop.condition, looping);
    States taken = run_branch(looping, loop.until ? Outcome::failure : Outcome::success,
                              [&](States& body) { run(loop.body, body); });
    const bool is_certain = looping.empty();
    if (is_certain && loop.condition.size() == 1 &&
        tools::matches("true|false|:|/bin/true", source_of(loop.condition[0].pipelines[0].span)))
      note_endless_jobs(loop.body);
    for (State& state : looping) state.outcome = Outcome::either;
    move_into(done, std::exchange(looping, std::move(taken)));
    return is_certain;
  });
}

void Walker::visit(const shell::For& loop, States& states) {
  Values items;
  if (loop.items)
    for (const shell::Word& word : *loop.items) expand_word(*this, states[0], word, items);
  else
    items = expand_parameter(*this, states[0], {.name = "@"});
  // A long count does the same on every pass.
  if (items.size() > kMaxCountedPasses && std::ranges::all_of(items, is_number))
    items = {items[0], {.text = std::string{kGap}, .known = false, .fresh = true}};
  const auto pass = [&](const Value& item, States& looping) {
    for (State& state : looping) assign(state, loop.variable, {item});
    run(loop.body, looping);
  };
  if (items.empty())
    return run_unreachable(states[0], [&](States& unreachable) { pass({.from_unset = true}, unreachable); });
  const Scope scope{*this};
  ++context.loops;
  States done;
  for (auto item = items.begin(); item != items.end() && !states.empty(); ++item) {
    if (item->known && !loop.select) {
      pass(*item, states);
    } else {
      // It may stand for any number of words. A `break` in it may also skip the items after it.
      repeat(states, [&](States& looping, States&) {
        pass(*item, looping);
        return false;
      });
    }
    end_pass(states, done);
  }
  move_into(states, std::move(done));
}

void Walker::visit(const shell::ArithmeticFor& loop, States& states) {
  expand_arithmetic(*this, states[0], loop.header);
  if (contains(source_of(loop.header.span), ";;")) note_endless_jobs(loop.body);
  repeat(states, [&](States& looping, States&) {
    run(loop.body, looping);
    return false;
  });
}

void Walker::visit(const shell::CaseClause& choice, States& states) {
  const Value subject = expand_whole(*this, states[0], choice.subject);
  State start = std::move(states[0]);
  start.outcome = Outcome::success;
  states.clear();
  States falling;
  bool matched = false;
  for (const shell::CaseClause::Arm& arm : choice.arms) {
    bool may_match = false;
    const bool was_matched = matched;
    for (const shell::Word& word : arm.patterns) {
      const Value pattern = expand_pattern(*this, start, word);
      const bool is_certain =
          pattern.is("*") || (subject.known && pattern.known && !contains(pattern.text, "("));
      const bool fits = !is_certain || matches_glob(pattern.text, subject.text);
      may_match |= fits;
      matched |= is_certain && fits && !arm.falls_through;
    }
    if (may_match && !was_matched) falling.push_back(start);
    if (falling.empty()) {
      run_unreachable(start, [&](States& unreachable) { run(arm.body, unreachable); });
      continue;
    }
    run(arm.body, falling);
    move_into(states, arm.falls_through ? falling : std::exchange(falling, {}));
    compact(states);
    compact(falling);
  }
  if (!matched) states.push_back(std::move(start));
}

void Walker::visit(const shell::Test& test, States& states) {
  Values words;
  for (const shell::Word& word : test.words) {
    const bool is_pattern = !words.empty() && is_one_of(words.back().text, {"==", "=", "!="});
    words.push_back(is_pattern ? expand_pattern(*this, states[0], word)
                               : expand_whole(*this, states[0], word));
  }
  for (const Value& word : words) expand_if_element(*this, states[0], word);
  states[0].outcome = evaluate_test(*this, states[0], words, Comparison::pattern);
}

void Walker::visit(const shell::Arithmetic& arithmetic, States& states) {
  expand_arithmetic(*this, states[0], arithmetic.expression);
  states[0].outcome = Outcome::either;
}

void Walker::visit(const shell::Function& function, States& states) {
  const Definition definition{.body = &function.body, .source = context.source, .in_text = context.in_text};
  states[0].definitions.edit(function.name) = definition;
  states[0].outcome = Outcome::success;
  // bash calls this one by itself, for any program that is missing.
  if (function.name == "command_not_found_handle") {
    States child = states;
    run_definition(definition, {Value::of(function.name), Value::unknown()}, child);
  }
}

void Walker::visit(const shell::Coprocess& coprocess, States& states) {
  // Anything that the command later writes to a descriptor may reach it.
  const Value input = std::exchange(states[0].input, from_source({Source::Origin::program, "coproc"}));
  states[0].descriptors.edit(kGap) = capture(coprocess.body, states[0]);
  states[0].input = input;
  open_channels.push_back({.list = &coprocess.body});
  if (!coprocess.name.empty()) assign(states[0], coprocess.name, {Value::unknown()});
}

}  // namespace gatesh::effects
