// A shell that stays open, on a terminal or a pipe, and has each line judged just before it runs.
//
// The shell asks by trying to run kLineQuestionPath with the line as its argument, which hands the supervisor
// the line, the folder and every variable at once. A shell that stops asking still meets the gate at exec.
#pragma once

#include <string_view>

namespace gatesh {

constexpr std::string_view kLineQuestionPath = "/dev/gatesh";
// The answer arrives on standard output: one of these two words last, and before it any message.
constexpr std::string_view kLineMayRun = "run";
constexpr std::string_view kLineIsUnfinished = "more";

// The sandbox's ~/.bashrc.
[[nodiscard]] std::string interactive_start_up();

// For `bash -c`: reads commands from standard input as bash would, and asks about each.
[[nodiscard]] std::string piped_shell_loop();

// Whether whoever writes to standard input means to keep it open, as an agent with one long-lived shell does.
// Consumes nothing.
[[nodiscard]] bool input_stays_open();

}  // namespace gatesh
