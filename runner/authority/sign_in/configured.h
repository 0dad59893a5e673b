// The person's settings name commands, such as a credential helper. One that leads to a file which sandboxed
// commands can write would run their code outside.
#pragma once

#include "base/credentials.h"
#include "base/result.h"

namespace gatesh::sign_in {

// An error that names the path, if any word of `command` leads to where commands can write.
Status check_configured(std::string_view setting, std::string_view command, const Person& person);

// Whether a variable's value holds the absolute path of such a place.
[[nodiscard]] bool names_writable_place(std::string_view value, const Walls& walls);

}  // namespace gatesh::sign_in
