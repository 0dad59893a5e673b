// Makes every address the sandbox's own, so that the relay can answer from whichever one a program dials.
// The network namespace still has no device but its loopback: no packet can leave it.
#pragma once

#include "base/result.h"

namespace gatesh::egress {

// For init, once the loopback is up.
Status route_everything_to_loopback();

}  // namespace gatesh::egress
