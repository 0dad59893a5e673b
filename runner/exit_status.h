// The two statuses that are gatesh's own. Any other belongs to the command.
#pragma once

#include <string_view>

#include "base/result.h"

namespace gatesh {

constexpr int kExitFailed = 125;
constexpr int kExitBlocked = 126;

// Writes "gatesh: " and the message on standard error.
void tell(std::string_view message);

// Tells the error and returns kExitFailed.
int fail(const Error& error);

inline int exit_status(const Result<int>& outcome) { return outcome ? *outcome : fail(outcome.error()); }

}  // namespace gatesh
