// Puts gatesh where clients can find it: at a path that outlasts upgrades, and that no command can write.
#pragma once

#include <string>

#include "runner/frontends/clients/client.h"

namespace gatesh::clients {

// Holds the program, and `bin/bash`.
[[nodiscard]] std::string program_folder(const Places& places, bool is_managed);

// The program, and the link named `bash`.
Status place_program(const Installation& installation);
void remove_program(const Installation& installation);

}  // namespace gatesh::clients
