#include "base/project_hooks.h"

#include "base/files.h"
#include "base/paths.h"

namespace gatesh {

ProjectHooks::ProjectHooks(std::string_view program)
    : is_pnpm_{is_one_of(program, {"pnpm", "pnpx"})}, is_yarn_{program.starts_with("yarn")} {}

bool ProjectHooks::are_named_in(std::string_view text) const {
  const std::string lowered = to_lower(text);
  return is_pnpm_ ? contains(lowered, "pnpmfile") || contains(lowered, "configdependencies")
                  : contains(lowered, "plugins:") || lowered.starts_with("yarn_plugins=");
}

bool ProjectHooks::are_found_from(std::string_view folder) const {
  for (; are_possible() && folder.size() > 1; folder = parent_path(folder)) {
    for (const char* name : {".pnpmfile.cjs", ".pnpmfile.mjs"})
      if (is_pnpm_ && entry_info(join_path(folder, name))) return true;
    for (const char* name : {".npmrc", "pnpm-workspace.yaml", "package.json", ".yarnrc.yml"})
      if (are_named_in(read_file(join_path(folder, name)).value_or(""))) return true;
  }
  return false;
}

}  // namespace gatesh
