// Finding a workspace's supervisor, and starting one.
#pragma once

#include <vector>

#include "base/channel.h"
#include "runner/frontends/shell/held_signals.h"
#include "runner/settings/context.h"

namespace gatesh {

// However many callers come at once, one supervisor is started.
Result<Channel> connect_or_start_supervisor(const Context& context);

struct Patience {
  uint64_t more_time = 0;                // milliseconds
  const HeldSignals* signals = nullptr;  // delivered to this process, as long as there is no answer
};

// Sends a request and waits for the first answer, waking a supervisor that has been stopped. Nothing if it
// ended first. `folder` is its socket's.
Result<std::optional<Parcel<std::string>>> exchange_with_supervisor(const Channel& supervisor,
                                                                    std::string_view request,
                                                                    std::span<const int> descriptors,
                                                                    const std::string& folder,
                                                                    Patience patience = {});

// The second half of that.
Result<std::optional<Parcel<std::string>>> await_supervisor(const Channel& supervisor,
                                                            const std::string& folder,
                                                            Patience patience = {});

// One for each profile that is in use.
[[nodiscard]] std::vector<Channel> connect_to_supervisors(const Places& places);

struct SandboxSummary;
[[nodiscard]] std::vector<SandboxSummary> list_sandboxes(const Places& places);

// Returns once they, and everything in them, have ended. Ends gatesh-model too.
Status stop_sandboxes(const Places& places);

[[nodiscard]] Error supervisor_is_stuck(pid_t process);

}  // namespace gatesh
