// The name server inside the sandbox, and the files that send every look-up to it.
#pragma once

#include <vector>

#include "sandbox/confinement.h"
#include "sandbox/egress/loop.h"
#include "sandbox/egress/names.h"

namespace gatesh::egress {

// Where a resolver library looks even without a resolv.conf.
constexpr Endpoint kNameServer{kLoopback4, 53};

// Over UDP and TCP, for as long as the loop lasts. Call before the loop starts.
Status serve_names(Loop& loop, const SocketSource& inside, StandInNames& names);

// resolv.conf, hosts and nsswitch.conf. `shown` are the machine's folders that the sandbox can read.
[[nodiscard]] std::vector<sandbox::StandInFile> resolver_files(const Strings& shown);

}  // namespace gatesh::egress
