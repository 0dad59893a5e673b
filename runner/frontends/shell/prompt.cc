#include "runner/frontends/shell/prompt.h"

#include <termios.h>
#include <unistd.h>

#include "base/files.h"
#include "runner/records/approvals/answer.h"
#include "runner/records/approvals/describe.h"

namespace gatesh::approvals {
namespace {

// A byte at a time, since what follows the line is the command's.
std::string read_typed_line(int terminal) {
  std::string line;
  for (char byte = 0; ::read(terminal, &byte, 1) == 1;) {
    if (byte == '\n' || byte == '\r') return to_lower(trim(line));
    line += byte;
  }
  return {};
}

}  // namespace

Result<bool> ask_on_terminal(const Places& places, std::string_view id) {
  const auto terminal = open_file("/dev/tty", O_RDWR);
  if (!terminal) return Error{.cause = "--ask tty: there is no terminal to ask on"};
  TRY_ASSIGN(const Block block, find_block(places, id));
  std::string question = "gatesh: this needs your approval.\n" + describe_with_lasting(block);
  question += concat("Allow it? [y]es, once / ", block.lasting.empty() ? "" : "[a]lways / ", "[N]o: ");
  // What was typed before the question appeared is no answer to it.
  ::tcflush(terminal->get(), TCIFLUSH);
  TRY(write_all(terminal->get(), question));
  const std::string typed = read_typed_line(terminal->get());
  const Answer given = is_one_of(typed, {"y", "yes"})                                ? Answer::once
                       : is_one_of(typed, {"a", "always"}) && !block.lasting.empty() ? Answer::always
                                                                                     : Answer::no;
  TRY(answer(places, id, given));
  return given != Answer::no;
}

bool confirm_on_terminal(std::string_view question) {
  ::tcflush(STDIN_FILENO, TCIFLUSH);
  return write_all(STDERR_FILENO, question) && is_one_of(read_typed_line(STDIN_FILENO), {"y", "yes"});
}

}  // namespace gatesh::approvals
