#include "runner/frontends/report/leftovers.h"

#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/view/unmounted.h"

namespace gatesh::report {
namespace {

constexpr int kDeepestCountedTree = 100;

// Commands write in these trees, so no symlink is followed.
void count_tree(int folder, const std::string& name, Leftover& sum, int depth = 0) {
  const auto info = entry_info(name, folder);
  // An empty file holds no work, and the sandbox makes some to mount on.
  if (info && S_ISREG(info->st_mode) && info->st_size > 0) {
    ++sum.files;
    sum.bytes += info->st_size;
    sum.changed = std::max(sum.changed, milliseconds_of(info->st_ctim));
  }
  if (!info || !S_ISDIR(info->st_mode) || depth == kDeepestCountedTree) return;
  if (const auto inner = open_file(name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, 0, folder))
    for (const std::string& one : list_folder(".", inner->get()).value_or({}))
      count_tree(inner->get(), one, sum, depth + 1);
}

}  // namespace

std::vector<Leftover> find_leftovers(const Places& places, int64_t since) {
  std::vector<Leftover> found;
  const std::string state = places.workspace_state();
  for (const std::string& profile : list_folder(state).value_or({})) {
    const std::string mounted = join_path(state, profile) + "/tmp";
    for (const std::string& path : {mounted, sandbox::short_temporary_name(mounted)}) {
      const auto folder = open_file(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
      const auto info = folder ? entry_info("", folder->get()) : std::nullopt;
      if (!info || info->st_uid != ::geteuid()) continue;
      for (const std::string& name : list_folder(".", folder->get()).value_or({})) {
        Leftover one{path, name};
        count_tree(folder->get(), name, one);
        if (one.files > 0 && one.changed >= since) found.push_back(std::move(one));
      }
    }
  }
  std::ranges::sort(found, {}, [](const Leftover& one) { return std::tie(one.changed, one.name); });
  return found;
}

}  // namespace gatesh::report
