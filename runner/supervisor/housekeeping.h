// Keeps the state folder from growing without end. docs/internals/formats.md lists what goes, and when.
#pragma once

#include <ctime>
#include <string>

namespace gatesh {

// Does nothing if any supervisor has done it within a day of `now`. Whatever fails is left for the next day.
void keep_house(const std::string& state_folder, time_t now);

}  // namespace gatesh
