#include "base/exit_status.h"

#include "base/diagnostics.h"
#include "base/files.h"

namespace gatesh {

Status write_output(std::string_view text) {
  const Status written = write_all(STDOUT_FILENO, text);
  return written ? written : system_error("cannot write to standard output", written.error().code);
}

int print(std::string_view text) {
  const Status written = write_output(text);
  return written ? 0 : fail(written.error());
}

void tell(std::string_view message) { (void)write_all(STDERR_FILENO, concat("gatesh: ", message, '\n')); }

int fail(const Error& error) {
  diagnostics::note("failed", error.code != 0 ? concat(" with error ", error.code) : "", ": ", error.cause);
  tell(printable(error.text()));
  return kExitFailed;
}

int exit_status(const Result<int>& outcome) { return outcome ? *outcome : fail(outcome.error()); }

}  // namespace gatesh
