// Tells what a build, an install or a test run would bring back from what nothing would.
#pragma once

#include <string>
#include <string_view>

namespace gatesh::evidence {

enum class Rebuildable {
  no,
  if_ignored,          // a name such as `build` or `out`, which people also give to folders of their own
  unless_git_sees_it,  // a tool's name or mark, with contents that cannot be checked: ignored, or in no
                       // repository
  yes,
};

// Judges by name alone, so the path need not exist.
[[nodiscard]] Rebuildable rebuildable_folder_name(std::string_view name);
[[nodiscard]] Rebuildable rebuildable_file_name(std::string_view name);

// These also look for the marks that tools leave (CACHEDIR.TAG, pyvenv.cfg, an ELF header), and at what else
// the folder holds.
[[nodiscard]] Rebuildable rebuildable_folder(const std::string& path);
[[nodiscard]] Rebuildable rebuildable_file(const std::string& path);

}  // namespace gatesh::evidence
