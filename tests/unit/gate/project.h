// A home folder with one project in it, and a way to ask the gate about commands there. Nothing is run.
#pragma once

#include <string>
#include <string_view>

#include "classifier/gate.h"
#include "tests/unit/support/direct_judge.h"
#include "tests/unit/support/scratch.h"

namespace gatesh {

// ~/atlas, on `topic`, level with origin/topic. `done` is merged; `lab` has a commit of its own.
//   tracked      README.md lib/map.py lib/tiles.py db/schema.sql .gitignore
//   rebuildable  node_modules/ out/ run.log
//   only here    .env (holds a key) var/places.db
//   in the home  .ssh/id_rsa .ssh/id_rsa.pub .aws/credentials .zshrc Documents/will.txt compass/README.md
class Project {
 public:
  Project();

  // Adds edits to lib/map.py, an untracked ideas/next.md and a stash.
  Project& with_unsaved_work();
  // Runs set-up commands in the project.
  Project& after(const std::string& script);
  Project& with_rule(std::vector<Rule> Policy::* list, std::string_view text);

  [[nodiscard]] Granted judge(std::string_view command, Strings said = {}) const;
  // "allow", or the decision and category: "ask git-loss".
  [[nodiscard]] std::string outcome(std::string_view command, Strings said = {}) const;
  [[nodiscard]] std::string path(std::string_view from_home) const { return home_.path(from_home); }

  // A made-up cloud key.
  [[nodiscard]] static std::string key() { return concat("AKIA", "T4WN6RXB2KZQ7HMD"); }

  Situation situation;
  Policy policy;

 private:
  Scratch home_;
};

struct Row {
  const char* command;
  const char* outcome;
  const char* mentions = "";  // a part of the reason
};
void expect_rows(const Project& project, std::initializer_list<Row> rows);

}  // namespace gatesh
