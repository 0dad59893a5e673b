// Codex CLI. It has no setting for its shell, so a hook puts `gatesh -c --` before each command, and a rule
// lets just that out of Codex's own sandbox. Should the hook ever not run, that sandbox is still there.
#pragma once

#include "runner/frontends/clients/client.h"

namespace gatesh::clients::codex {

extern const Client kClient;

}  // namespace gatesh::clients::codex
