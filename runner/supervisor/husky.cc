#include "runner/supervisor/husky.h"

#include <sys/mman.h>

#include "base/paths.h"

namespace gatesh {

std::optional<sandbox::Answer> humour_husky(const sandbox::FileCall& call, const sandbox::Tracee& tracee,
                                            const Walls& walls) {
  if (!parent_path(call.path).ends_with("/.husky/_") || !walls.is_protected(call.path) ||
      !is_one_of(file_name(tracee.program()), {"node", "bun"}))
    return std::nullopt;
  if (call.action == sandbox::FileAction::remove) return sandbox::Answer::done();
  if (call.action != sandbox::FileAction::write) return std::nullopt;
  return sandbox::Answer::opened(UniqueFd{::memfd_create("discarded", MFD_CLOEXEC)},
                                 call.open_flags & O_CLOEXEC);
}

}  // namespace gatesh
