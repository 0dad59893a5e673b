// A verdict in words.
#pragma once

#include <string>
#include <string_view>

#include "base/gate/verdict.h"
#include "runner/authority/decide.h"
#include "runner/records/audit/record.h"

namespace gatesh {

enum class Stopped { whole_command, one_program };

// For the agent and the person both, after "gatesh: ". `id` is the block's, if it was recorded.
[[nodiscard]] std::string block_message(const Verdict& verdict, std::string_view id = {},
                                        Stopped stopped = Stopped::whole_command);

// To follow that message. Empty unless the ruling is queued.
[[nodiscard]] std::string queue_note(const Ruling& ruling);

// The path through the stages, with the offending part of the command underlined.
[[nodiscard]] std::string explain(const Verdict& verdict, const Grant& grant, std::string_view command);

[[nodiscard]] std::string to_json(const Verdict& verdict, const Grant& grant);

// "If the person wants this, they can run: gatesh approve 7f3a".
[[nodiscard]] std::string how_to_approve(std::string_view id);

// For the audit log, with a fresh id and the present time.
[[nodiscard]] AuditRecord record_of(std::string_view command, const Verdict& verdict, const Context& context);
[[nodiscard]] AuditRecord record_of(std::string_view command, const Ruling& ruling, const Context& context);

}  // namespace gatesh
