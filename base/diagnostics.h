// A log of gatesh's own workings, for a bug report. It is on while debug.log exists in the state folder: that
// reaches programs which are running already, and those whose environment a client chooses. Safe to use from
// several threads. A fork that has not gone through exec writes nothing.
#pragma once

#include <string>
#include <string_view>

#include "base/text.h"

namespace gatesh::diagnostics {

// Switches this program's log on or off, as the file says. A program that lives long calls it again.
void follow(const std::string& state_folder);

// For a program that does not know the state folder, or cannot open it: its parent hands it descriptor(),
// which is -1 while the log is off. Anything but a regular file leaves the log off.
[[nodiscard]] int descriptor();
void adopt(int file);

void write_line(std::string_view text);

// One line. Give no command, output, variable or file's content: masking is only the second line of defence.
void note(const auto&... parts) {
  if (descriptor() >= 0) write_line(concat(parts...));
}

}  // namespace gatesh::diagnostics
