// The text behind a slash command that the person has typed.
#pragma once

#include <string>
#include <vector>

#include "runner/settings/context.h"

namespace gatesh::clients::claude {

// In the trust store, whose entry vouches for each of a repository's commands as it then was.
inline constexpr std::string_view kCommandsKey = "slash commands";

[[nodiscard]] std::vector<TrustedScript> repository_commands(const Places& places);

// Empty for any other prompt, for a command of the person's that has changed since `began`, and for a
// repository's that is not trusted as it is.
[[nodiscard]] std::string text_of_slash_command(std::string_view prompt, int64_t began, const Places& places,
                                                const Environment& environment);

}  // namespace gatesh::clients::claude
