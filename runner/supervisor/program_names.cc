#include "runner/supervisor/program_names.h"

#include "base/files.h"
#include "base/paths.h"

namespace gatesh {
namespace {

// With the size, enough to tell programs apart: it holds the build id.
std::string beginning_of(const std::string& path) {
  std::string bytes(4096, '\0');
  const UniqueFd file = open_file(path, O_RDONLY | O_NONBLOCK).value_or({});
  bytes.resize(std::max<ssize_t>(0, ::read(file.get(), bytes.data(), bytes.size())));
  return bytes;
}

}  // namespace

std::string ProgramNames::true_name(int file, std::string_view called) {
  std::call_once(listed_, [this] {
    for (const std::string folder : {"/usr/bin", "/usr/sbin", "/usr/local/bin"})
      for (const std::string& name : list_folder(folder).value_or({}))
        if (const auto info = target_info(join_path(folder, name)); info && S_ISREG(info->st_mode))
          system_programs_.emplace(info->st_size, join_path(folder, name));
  });
  const auto info = entry_info("", file);
  const auto [first, last] = system_programs_.equal_range(info ? info->st_size : -1);
  const std::string beginning = first == last ? "" : beginning_of(descriptor_path(file));
  std::string_view shortest;
  for (auto entry = first; entry != last; ++entry) {
    if (beginning_of(entry->second) != beginning) continue;
    const std::string_view name = file_name(entry->second);
    if (name == called) return std::string{called};
    if (shortest.empty() || name.size() < shortest.size()) shortest = name;
  }
  return std::string{shortest.empty() ? called : shortest};
}

}  // namespace gatesh
