#include "runner/supervisor/registry_search.h"

#include "base/installation.h"
#include "base/process.h"
#include "base/url.h"
#include "base/wire.h"

namespace gatesh {

Strings search_registry(const RegistrySearchRequest& request) {
  const auto program = find_companion(kRegistriesName);
  const auto output = program ? run_helper({.program = *program,
                                            .input = to_wire(request),
                                            .time_limit = std::chrono::minutes{2},
                                            .output_limit = kMebibyte})
                              : program.error();
  return output ? urls_in(output->text) : Strings{};
}

}  // namespace gatesh
