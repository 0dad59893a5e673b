#include "runner/authority/old_versions.h"

#include "base/files.h"
#include "base/paths.h"

namespace gatesh {

std::vector<bool> are_in_git(const std::vector<OldVersion>& versions, const Walls& walls, Judge& judge) {
  constexpr size_t kLargestHanded = 32 * kMebibyte;
  const auto copy = [&](uint64_t index) -> std::optional<std::string> {
    if (index >= versions.size() || is_within_any(versions[index].path, walls.hidden)) return std::nullopt;
    auto bytes = read_file(versions[index].copy, kLargestHanded);
    return bytes ? std::optional{*std::move(bytes)} : std::nullopt;
  };
  auto found = judge.ask(query::AreInGit{versions}, {.walls = walls}, {}, {.copy = copy}).value_or({});
  found.resize(versions.size());
  return found;
}

}  // namespace gatesh
