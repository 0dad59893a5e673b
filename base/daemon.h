// Reaches a program that serves many commands from a socket in the state folder, and starts it if need be.
#pragma once

#include <functional>
#include <string>

#include "base/channel.h"
#include "base/installation.h"
#include "base/result.h"

namespace gatesh {

constexpr std::string_view kSocketEnding = ".sock";

// Is given the socket's name and the socket, already listening, so that callers can queue up meanwhile.
using StartDaemon = std::function<Status(const std::string& name, int listener)>;

// `path` is the socket's folder. Each `build` has a daemon of its own.
Result<Channel> connect_or_start(const std::string& path, const StartDaemon& start,
                                 const std::string& build = build_identity());

Result<Channel> connect_if_running(const std::string& path);
Result<Channel> connect_within(int folder, const std::string& name);

// Runs the program with `descriptors` as its 0, 1, 2…, and /dev/null for each -1. It keeps nothing else of
// this caller's: no descriptor, variable, folder, session or parent.
Status start_detached(const std::string& program, const std::string& name, std::vector<int> descriptors);

}  // namespace gatesh
