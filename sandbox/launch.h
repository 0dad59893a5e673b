// A program to start, with all that it would have inherited had the caller started it directly.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

#include "base/environment.h"
#include "base/result.h"

namespace gatesh::sandbox {

struct InheritedState {
  mode_t umask = 022;
  uint64_t ignored_signals = 0;  // bit N - 1 for signal N
  uint64_t blocked_signals = 0;
  std::vector<uint64_t> resource_limits;  // soft, hard, soft, hard, …
  int niceness = 0;

  [[nodiscard]] static InheritedState of_this_process();
  void lower_limit(int resource, uint64_t most);
  // A limit that cannot be raised that far is raised as far as it goes.
  void adopt() const;

  void serialize(auto& archive) {
    archive(umask, ignored_signals, blocked_signals, resource_limits, niceness);
  }
};

struct Launch {
  std::string program;
  Strings arguments;
  Environment environment;
  std::string folder;
  // If so, the keeper is sent one more descriptor: another deleted folder, to stand in for it.
  bool is_folder_gone = false;
  InheritedState inherited;
  // The number that each descriptor sent along takes in the program.
  std::vector<int> descriptors;
  // The streams that get a private terminal in place of the caller's.
  std::vector<int> terminal_streams;
  std::string terminal_state;  // its modes and size

  // Reads the state of this process's own terminal, and gives it to another.
  void copy_terminal_from_caller();
  void set_up_terminal(int terminal) const;

  void serialize(auto& archive) {
    archive(program, arguments, environment, folder, is_folder_gone, inherited, descriptors, terminal_streams,
            terminal_state);
  }
};

// Returns only if it fails.
[[nodiscard]] Error execute(const std::string& program, const Strings& arguments,
                            const Environment& environment);

}  // namespace gatesh::sandbox
