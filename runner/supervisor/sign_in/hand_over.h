// Puts a sign-in's files and variables into the one process that earned it.
//
// A file becomes a descriptor of that process, and the private home gets a link to /proc/self/fd/N in the
// file's place. For every other process the link leads nowhere. No mount is needed, so this works at any
// depth.
#pragma once

#include "base/credentials.h"
#include "base/grant.h"
#include "sandbox/watch/fresh_program.h"

namespace gatesh::sign_in {

// A variable that makes programs load other code, and that the command has changed. Empty if there is none.
[[nodiscard]] std::string find_hijack(const Environment& environment, const Environment& at_first);

// Takes out what was handed to the process that this environment was inherited from.
void take_back(const SignIn& sign_in, const Person& person, Environment& environment);

// Keeps the sandbox's other processes out of the program, where the tier allows it.
Status shield(sandbox::FreshProgram& program, const Walls& walls);

// Shields the program and gives it the files. The variables are only put in `environment`.
Status hand_over(const SignIn& sign_in, const Person& person, sandbox::FreshProgram& program,
                 Environment& environment);

// For the part of git that speaks HTTP, which is given the password: whatever commands have put in git's
// settings, it asks gatesh, and tells nobody but the server.
void point_git_at_broker(const std::string& url, const Person& person, Environment& environment);

// Removes the files that programs have left beside the links, such as a cache of tokens.
void clear_leftovers(const SignIn& sign_in, const Walls& walls);

}  // namespace gatesh::sign_in
