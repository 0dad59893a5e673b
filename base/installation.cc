#include "base/installation.h"

#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"

namespace gatesh {

Result<std::string> find_companion(std::string_view name) {
  const std::string own = read_link("/proc/self/exe").value_or("/");
  for (const char* folder : {".", "../libexec/gatesh"})
    if (std::string path = absolute_path(parent_path(own), join_path(folder, name));
        ::access(path.c_str(), X_OK) == 0)
      return path;
  return Error{.cause = concat(name, " is neither beside ", own, " nor in ../libexec/gatesh"),
               .remedy = "install all of gatesh's programs, as its package or `cmake --install` does"};
}

std::string identity_of(const std::string& program) {
  const struct stat file = target_info(program).value_or<struct stat>({});
  return concat(file.st_ino, '-', file.st_mtim.tv_sec, '-', file.st_mtim.tv_nsec);
}

const std::string& build_identity() {
  static const std::string identity = identity_of("/proc/self/exe");
  return identity;
}

}  // namespace gatesh
