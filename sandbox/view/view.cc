#include "sandbox/view/view.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

namespace gatesh::sandbox {

std::vector<FileIdentity> identify(const Strings& paths) {
  std::vector<FileIdentity> identities(paths.size());
  for (size_t i = 0; i < paths.size(); ++i) {
    struct statx info{};
    if (::statx(AT_FDCWD, paths[i].c_str(), AT_SYMLINK_NOFOLLOW, STATX_INO | STATX_BTIME, &info) == 0)
      identities[i] = {makedev(info.stx_dev_major, info.stx_dev_minor), info.stx_ino,
                       info.stx_btime.tv_sec * 1'000'000'000 + info.stx_btime.tv_nsec};
  }
  return identities;
}

}  // namespace gatesh::sandbox
