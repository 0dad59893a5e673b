// Everything about a command but its text and the person's policy.
#pragma once

#include <functional>
#include <string>

#include "base/authorship.h"
#include "base/environment.h"
#include "base/walls.h"

namespace gatesh {

struct Situation {
  Walls walls;
  std::string folder;       // the current one, clean and real
  Environment environment;  // as the command will get it
  Environment withheld;     // the caller's secret-looking variables, which only a grant passes on
  Strings arguments;        // $0, $1, …
  Strings intents;          // what the person has said, oldest first
  // From intent::pack_boundaries. May be empty, and is passed over if `intents` has grown since.
  std::string packed_boundaries;
  // What this conversation has done to the file at a clean path. May be empty, and is not serialized.
  std::function<Authorship(const std::string& path)> authorship;
  // The caller's own variables, once a running command may have changed `environment`. Until then, empty.
  Environment original;

  // The person's value, which no command has had a hand in. Empty when unset.
  [[nodiscard]] std::string_view persons_variable(std::string_view name) const {
    return withheld.find(name).value_or((original.entries.empty() ? environment : original).get(name));
  }

  void serialize(auto& archive) {
    archive(walls, folder, environment, withheld, arguments, intents, packed_boundaries);
  }
};

}  // namespace gatesh
