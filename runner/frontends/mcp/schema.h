// The tools as a client sees them: their descriptions, arguments and results, and the person's form.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "runner/frontends/mcp/call.h"

namespace gatesh::mcp {

using Json = nlohmann::ordered_json;
// For what a client sends, whose objects may have very many keys.
using Received = nlohmann::json;

// Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string to_text(const Json& value);

[[nodiscard]] Json list_tools();

// The error is ENOENT for an unknown tool. Any other is for the agent, which can correct its arguments.
Result<CallArguments> read_call(const Received& name, const Received& arguments);

[[nodiscard]] Json result_of(const CallResult& reply);

// The parameters of `elicitation/create`.
[[nodiscard]] Json form_of(const Elicitation& question);

// Nothing if the form was dismissed. Only a ticked box approves: some clients accept forms by themselves.
[[nodiscard]] std::optional<approvals::Answer> read_answer(const Received& result,
                                                           const Elicitation& question);

}  // namespace gatesh::mcp
