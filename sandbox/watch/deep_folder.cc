#include "sandbox/watch/deep_folder.h"

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/kernel/mounts.h"

namespace gatesh::sandbox {
namespace {

constexpr size_t kLongestFolderPath = 32 << 10;

using FolderNumber = std::pair<dev_t, ino_t>;

FolderNumber number_of(const std::string& name, int folder) {
  const auto info = entry_info(name, folder);
  return info ? FolderNumber{info->st_dev, info->st_ino} : FolderNumber{};
}

}  // namespace

// As getcwd does it: up through `..`, looking for each folder's name in the one above.
Result<std::string> path_of_deep_folder(const std::string& link, int view_root) {
  const Error too_long{.code = ENAMETOOLONG};
  // Programs move one level at a time, so the last answer saves the climb.
  thread_local std::string last = "/";
  std::vector<std::pair<FolderNumber, std::string>> nearby;
  for (const std::string& path : {last, std::string{parent_path(last)}})
    if (const auto known = open_within(view_root, path, O_PATH))
      nearby.emplace_back(number_of("", known->get()), path);

  std::string below;
  for (auto folder = open_file(link, O_PATH | O_DIRECTORY); folder && below.size() < kLongestFolderPath;) {
    const FolderNumber own = number_of("", folder->get());
    const auto known = std::ranges::find(nearby, own, [](const auto& one) { return one.first; });
    if (const auto path = known != nearby.end() ? known->second : read_link(descriptor_path(folder->get()))) {
      if (path->size() + below.size() > kLongestFolderPath) break;
      return last = *path + below;
    }
    folder = open_file("..", O_PATH, 0, folder->get());
    const int above = folder ? folder->get() : -1;
    const Strings names = list_folder(".", above).value_or({});
    const auto name =
        std::ranges::find(names, own, [above](const std::string& one) { return number_of(one, above); });
    if (name == names.end()) break;
    below.insert(0, '/' + *name);
  }
  return too_long;
}

}  // namespace gatesh::sandbox
