// Runs the person's own programs outside the sandbox, with their variables, on a sandboxed program's behalf.
#pragma once

#include <array>
#include <chrono>

#include "base/credentials.h"
#include "base/fd.h"
#include "base/result.h"
#include "base/traffic.h"

namespace gatesh::sign_in {

// The person's variables, less whatever leads to where commands can write: PATH, PYTHONPATH, NODE_OPTIONS and
// many more would have a program load code from there.
[[nodiscard]] Environment persons_environment(const Person& person);

// Its output; an error unless it succeeds. `words` starts with the program's name.
// A credential helper may wait for the person to unlock it, hence the usual patience.
Result<std::string> ask_outside(const Strings& words, const Person& person, std::string input = {},
                                std::chrono::seconds patience = std::chrono::minutes{1});

// Copies between the program and the three streams, and counts the bytes. It is killed if `watched`, a pidfd,
// ends first. Returns its exit status.
Result<int> run_outside(const Strings& words, const Person& person, const std::array<UniqueFd, 3>& streams,
                        int watched, Traffic& traffic);

}  // namespace gatesh::sign_in
