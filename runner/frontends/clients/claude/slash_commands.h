// Claude Code's slash commands and skills: what the person says by typing one, and which edits are harmless.
#pragma once

#include <string>
#include <vector>

#include "runner/frontends/clients/json.h"
#include "runner/settings/context.h"

namespace gatesh::clients::claude {

// In the trust store, whose entry vouches for each of a repository's commands as it then was.
inline constexpr std::string_view kCommandsKey = "slash commands";

[[nodiscard]] std::vector<TrustedScript> repository_commands(const Places& places);

// Empty for any other prompt, for a command of the person's that has changed since `began`, and for a
// repository's that is not trusted as it is.
[[nodiscard]] std::string text_of_slash_command(std::string_view prompt, int64_t began, const Places& places,
                                                const Environment& environment);

// Whether a Write or an Edit of the real path changes a skill or a command, and leaves alone whatever of it
// the client runs or permits by itself.
[[nodiscard]] bool keeps_skill_inert(const std::string& path, const Json& input);

}  // namespace gatesh::clients::claude
