// Stands in for a command that runs in the sandbox: signals go to it, and its end becomes ours.
#pragma once

#include <vector>

#include "base/channel.h"
#include "base/secrets/known.h"
#include "runner/frontends/shell/waking.h"
#include "runner/supervisor/protocol.h"

namespace gatesh {

// Returns when the command has ended or failed, with the supervisor's last word.
Result<Progress> stand_in(const Channel& supervisor, Waker waker, int signals, UniqueFd terminal,
                          const std::vector<int>& terminal_streams, const KnownSecrets& secrets);

// Exits, or dies of a signal, as the command did.
[[noreturn]] void end_like(int wait_status);

}  // namespace gatesh
