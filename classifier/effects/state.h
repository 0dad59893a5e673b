// What the shell holds at one point of a command, on one of the ways that the command could go.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "classifier/effects/shared_map.h"
#include "classifier/effects/value.h"
#include "classifier/shell/ast.h"

namespace gatesh::effects {

struct Variable {
  Values items;  // none if unset; several for an array
  bool exported = false;
  bool sparse = false;     // an array whose subscripts are not followed
  bool reference = false;  // declare -n

  bool operator==(const Variable&) const = default;
};

// A file that the command has made or changed.
struct MadeFile {
  Value contents;
  bool is_folder = false;
  std::string link;        // a symlink's clean target
  std::string moved_from;  // where the only copy was before `mv`

  bool operator==(const MadeFile&) const = default;
};

// A function, an alias or a `hash -p` entry.
struct Definition {
  const shell::List* body = nullptr;  // a function's
  std::string_view source;            // the text that `body` was parsed from
  bool in_text = false;               // whether that is the command's own text
  Value replacement;                  // otherwise, what the name stands for
  bool exported = false;

  bool operator==(const Definition&) const = default;
};

enum class Outcome : uint8_t { success, failure, either };
enum class Flow : uint8_t { running, continuing, breaking, returning, exited };

struct State {
  std::string folder;             // empty if unknown
  SharedMap<Variable> variables;  // over the situation's environment
  SharedMap<Definition> definitions;
  SharedMap<MadeFile> files;
  SharedMap<Value> descriptors;    // what can be read from those that the command opened
  SharedMap<std::string> choices;  // tools' settings that it changed: git's branch, the kube context
  Strings things;  // the databases, jobs and the like that it has surely made: programs/made_things.h
  std::string thing_if_successful;  // the one that the running call makes
  Values parameters;                // $0, $1, …
  Values traps;
  Value input;   // what is left on standard input
  Value output;  // what has gone to standard output

  Outcome outcome = Outcome::success;
  Flow flow = Flow::running;
  int loops_to_leave = 0;
  bool exit_on_error = false;
  bool exit_on_unset = false;
  bool export_all = false;
  bool dot_glob = false;
  bool null_glob = false;
  bool glob_star = false;
  bool no_glob = false;
  bool last_pipe = false;
  bool environment_cleared = false;
  bool any_variable_may_be_set = false;  // after code that could not be read

  bool operator==(const State&) const = default;
};

// The ways that a command could have gone so far.
using States = std::vector<State>;

// In steps of the walker, so that its limit bounds the time however large a state grows.
[[nodiscard]] size_t cost_of_copying(const State& state);
// Of comparing and joining states that have long gone their own ways.
[[nodiscard]] size_t cost_of_keeping_apart(const States& states);

// Makes `state` stand for `other` too: what differs becomes unknown.
void blur(State& state, const State& other);

// Joins states that differ only in their outcome, and blurs the rest once there are too many.
void compact(States& states);

// Takes from a finished child process what outlives it: files, output and outcome.
void absorb(State& parent, States children);

}  // namespace gatesh::effects
