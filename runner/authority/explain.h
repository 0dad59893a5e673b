// A verdict in words.
#pragma once

#include <string>
#include <string_view>

#include "base/gate/verdict.h"

namespace gatesh {

enum class Stopped { whole_command, one_program };

// For the agent and the person both, after "gatesh: ". `id` is the block's, if it was recorded.
[[nodiscard]] std::string block_message(const Verdict& verdict, std::string_view id = {},
                                        Stopped stopped = Stopped::whole_command);

// The path through the stages, with the offending part of the command underlined.
[[nodiscard]] std::string explain(const Verdict& verdict, std::string_view command);

[[nodiscard]] std::string to_json(const Verdict& verdict);

}  // namespace gatesh
