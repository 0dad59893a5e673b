#include "runner/exit_status.h"

#include "base/files.h"

namespace gatesh {

void tell(std::string_view message) { (void)write_all(STDERR_FILENO, concat("gatesh: ", message, '\n')); }

int fail(const Error& error) {
  tell(printable(error.text()));
  return kExitFailed;
}

}  // namespace gatesh
