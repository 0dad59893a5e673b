#include "base/result.h"

#include <system_error>

#include "base/text.h"

namespace gatesh {

std::string Error::text() const { return remedy.empty() ? cause : concat(cause, "; ", remedy); }

Error system_error(std::string_view what, int code) {
  return Error{.cause = concat(what, ": ", std::generic_category().message(code)), .code = code};
}

}  // namespace gatesh
