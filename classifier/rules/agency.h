// Tells the agent's own doing from the steps of the project's scripts, builds and tools. Most rules in Claude
// Code's files are about the first alone.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "classifier/rules/match.h"

namespace gatesh::rules {

class Agency {
 public:
  explicit Agency(const Subject& subject) : subject_{subject}, calls_{subject.analysis.invocations} {}

  // The agent typed it, or wrote its line.
  [[nodiscard]] bool is_agents(size_t invocation);

  // The agent itself shows, copies or edits the file, as against starting a tool that uses it.
  [[nodiscard]] bool is_by_hand(const effects::Effect& effect);

  // Whether the invocation, or with `or_its_steps` what it starts, has an effect beyond this machine.
  [[nodiscard]] bool leaves_machine(size_t invocation, bool or_its_steps) const;

  // Whether a program that the running command starts comes from the agent's own code, in a way that the text
  // did not show. `starters` are the command lines of the processes in between, the nearest first.
  [[nodiscard]] bool is_behind(std::string_view program, const std::vector<Strings>& starters,
                               std::span<const ToolFacts> own);

 private:
  // What this conversation has done to a script or task file.
  struct Writing {
    bool is_whole = false;
    std::string before;  // both empty if it has changed nothing
    std::string now;
  };

  [[nodiscard]] const Writing& writing_of(const std::string& path);
  [[nodiscard]] bool wrote_line(const effects::Invocation& call, const std::string& path);

  const Subject& subject_;
  const std::vector<effects::Invocation>& calls_;
  std::unordered_map<std::string, Writing> writings_;
};

}  // namespace gatesh::rules
