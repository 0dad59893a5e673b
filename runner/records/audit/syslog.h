// Copies of the audit log's lines for syslog or journald, both of which listen on /dev/log.
#pragma once

#include <spdlog/common.h>

#include <string>
#include <string_view>

#include "base/fd.h"
#include "base/result.h"

namespace gatesh {

Result<UniqueFd> connect_to_syslog(const std::string& socket);

// A daemon that has fallen behind is waited for only briefly: the file has the line anyway.
[[nodiscard]] spdlog::sink_ptr make_syslog_sink(std::string socket);

}  // namespace gatesh
