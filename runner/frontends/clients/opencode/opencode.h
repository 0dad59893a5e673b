// opencode. gatesh is its shell, and a plugin passes the person's messages and each tool call to the hook.
#pragma once

#include "runner/frontends/clients/client.h"

namespace gatesh::clients::opencode {

extern const Client kClient;

}  // namespace gatesh::clients::opencode
