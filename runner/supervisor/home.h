// What the private home folder gets in place of the person's start-up files and settings.
#pragma once

#include <vector>

#include "runner/settings/context.h"
#include "sandbox/confinement.h"

namespace gatesh {

// Start-up files, and Walls::git_includes. Read-only, since one command could otherwise leave code for the
// next one's bash to run unjudged.
[[nodiscard]] std::vector<sandbox::StandInFile> stand_in_files(const Walls& walls);

// Copies the person's git settings, less what is secret, whenever they have changed.
Status copy_persons_settings(const Context& context);
// Likewise a kind of package manager's, such as "npm". Call when one is about to start.
Status copy_package_settings(std::string_view kind, const Person& person);

// Whether commands find the private home's file when they look for this one of the person's.
[[nodiscard]] bool is_replaced_in_home(std::string_view path, const Walls& walls);

}  // namespace gatesh
