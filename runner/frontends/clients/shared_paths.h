// The few paths of a client's that its commands need, such as where it keeps their output. They are kept per
// workspace, so that all its commands still have the same walls and share one view.
#pragma once

#include "base/walls.h"
#include "runner/settings/places.h"

namespace gatesh::clients {

// Clean and real.
struct SharedPaths {
  Strings read;
  Strings write;
};

// Adds to those already shared, of which the oldest and those that have gone are dropped.
Status share_paths(const Places& places, const SharedPaths& more);

// One failed system call where no client has shared any.
void open_shared_paths(const Places& places, Walls& walls);

}  // namespace gatesh::clients
