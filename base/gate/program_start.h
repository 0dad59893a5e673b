// A program that a running command is about to start.
#pragma once

#include <string>
#include <vector>

#include "base/text.h"

namespace gatesh {

// How the command came to start it.
struct Lineage {
  std::string command;
  std::string folder;             // where that began
  std::vector<Strings> starters;  // the command lines of the processes in between, the nearest first

  void serialize(auto& archive) { archive(command, folder, starters); }
};

struct ProgramStart {
  Strings words;     // from the program's own name on
  std::string file;  // its real path, if that is known
  Lineage lineage;

  void serialize(auto& archive) { archive(words, file, lineage); }
};

}  // namespace gatesh
