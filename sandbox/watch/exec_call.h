// A program about to start. Most never need judging, so the call is read in two steps.
#pragma once

#include <string>

#include "base/environment.h"
#include "sandbox/watch/listener.h"
#include "sandbox/watch/tracee.h"

namespace gatesh::sandbox {

struct ExecTarget {
  int folder = AT_FDCWD;
  std::string path;  // as given; empty when `folder` is the program itself
};

struct ExecDetails {
  Strings arguments;
  Environment environment;
  std::string folder;  // the current one
};

[[nodiscard]] inline bool is_exec_call(WatchedCall call) {
  return call == WatchedCall::execve || call == WatchedCall::execveat;
}

Result<ExecTarget> read_exec_target(const Notification& notification, const Tracee& tracee);
Result<ExecDetails> read_exec_details(const Notification& notification, const Tracee& tracee);

// Whether the caller descends from the process by forks alone, so that it still runs that process's code.
[[nodiscard]] bool is_fork_of(const Tracee& tracee, pid_t ancestor);

}  // namespace gatesh::sandbox
