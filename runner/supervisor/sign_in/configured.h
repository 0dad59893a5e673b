// The person's settings name commands, such as a credential helper. One that leads to a file which sandboxed
// commands can write would run their code outside.
#pragma once

#include "base/result.h"
#include "classifier/situation.h"

namespace gatesh::sign_in {

// An error that names the path, if any word of `command` leads to where commands can write.
Status check_configured(std::string_view setting, std::string_view command, const Situation& situation);

}  // namespace gatesh::sign_in
