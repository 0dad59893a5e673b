#include "base/result.h"

#include <cstring>

#include "base/text.h"

namespace gatesh {

std::string Error::text() const { return remedy.empty() ? cause : concat(cause, "; ", remedy); }

Error system_error(std::string_view what, int code) {
  // Not strerror, which looks for a translation first. A missing file is too usual for that.
  const char* description = ::strerrordesc_np(code);
  return Error{.cause = concat(what, ": ", description ? description : "Unknown error"), .code = code};
}

}  // namespace gatesh
