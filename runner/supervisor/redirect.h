// Without namespaces, /tmp and the home folder cannot be replaced. Commands are sent elsewhere instead.
#pragma once

#include "base/grant.h"
#include "base/result.h"
#include "runner/settings/context.h"

namespace gatesh {

// Points HOME and TMPDIR at the private folders, and has the walls say so.
Status redirect_private_folders(Context& context, const Grant& grant, std::string_view text);

}  // namespace gatesh
