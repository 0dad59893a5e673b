// The lives of the three processes that protocol.h describes. Each starts as a fork of a program with one
// thread, so it may allocate.
#pragma once

#include <string>
#include <vector>

#include "base/channel.h"
#include "sandbox/inside/protocol.h"
#include "sandbox/tier.h"

namespace gatesh::sandbox {

[[noreturn]] void run_init(const Tier& tier, const Channel& supervisor, const std::string& stage,
                           const Strings& devices);

[[noreturn]] void run_launcher(const Tier& tier, const std::string& stage, const OpenView& view,
                               std::vector<UniqueFd> descriptors);

[[noreturn]] void run_keeper(const Channel& supervisor, OpenSeat seat, UniqueFd terminal);

// Reports the error and ends this process.
[[noreturn]] void give_up(const Channel& supervisor, const Error& error);

}  // namespace gatesh::sandbox
