// A made-up home with a git project in it, for the targets that look at the disk. Nothing in it is ever run.
#pragma once

#include "runner/settings/context.h"
#include "tests/unit/gate/project.h"

namespace gatesh::fuzz {

struct World {
  Project project;
  Environment environment;
  Context context;  // with a few rules of each kind
};

// A random input may name any path. So from the first call on, this process can write only in the world and
// in the folder that it was started in, and can read little else.
const World& world();

}  // namespace gatesh::fuzz
