// What lies beside a workspace and counts as part of it without being listed: what its commands have made
// there, and the repositories that the person has linked into it.
#pragma once

#include "base/fd.h"
#include "runner/settings/places.h"

namespace gatesh {

// The last few, as long as each is still the very file or folder that was made.
[[nodiscard]] Strings made_neighbours(const Places& places);
Status remember_made_neighbours(const Places& places, const Strings& paths);

// For a workspace that is no repository: those that the links at its top lead to. A link is the person's if
// it was made while no command could have made it.
[[nodiscard]] Strings linked_repositories(const Places& places);

// Held for as long as a command has processes, so that those times are known.
class CommandAtWork {
 public:
  explicit CommandAtWork(const Places& places);
  CommandAtWork(const CommandAtWork&) = delete;
  CommandAtWork& operator=(const CommandAtWork&) = delete;
  ~CommandAtWork();

 private:
  UniqueFd mark_;
};

}  // namespace gatesh
