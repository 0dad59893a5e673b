// Gemini CLI. It has no setting for its shell, so a hook puts gatesh before each command. The hooks are an
// extension's, since those in the settings are skipped in a folder that is not trusted.
#pragma once

#include "runner/frontends/clients/client.h"

namespace gatesh::clients::gemini {

extern const Client kClient;

}  // namespace gatesh::clients::gemini
