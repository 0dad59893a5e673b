// How gatesh itself speaks and ends. Any status but these belongs to the command.
#pragma once

#include <string_view>

#include "base/result.h"

namespace gatesh {

constexpr int kExitFailed = 125;
constexpr int kExitBlocked = 126;
constexpr int kExitNotFound = 127;  // what bash gives for a script that is not there

Status write_output(std::string_view text);

// The same, as the last step: returns the exit status.
int print(std::string_view text);

// Writes "gatesh: " and the message on standard error.
void tell(std::string_view message);

// Tells the error and returns kExitFailed.
int fail(const Error& error);

int exit_status(const Result<int>& outcome);

}  // namespace gatesh
