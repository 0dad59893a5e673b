#include "base/state_file.h"

#include <sys/file.h>

#include <thread>

#include "base/files.h"

namespace gatesh {
namespace {

std::string_view state_remedy(int code) {
  switch (code) {
    case ENOSPC:
    case EDQUOT: return "free some space on that disk, or set XDG_STATE_HOME to a folder on another";
    case EROFS: return "set XDG_STATE_HOME to a folder that can be written";
    case EACCES:
    case EPERM: return "mend the owner and permissions on that path, or set XDG_STATE_HOME to another folder";
    case EFBIG: return "raise the limit on file size (`ulimit -f`)";
    case ENOTDIR: return "delete the file that stands in a folder's place on that path";
    case EMFILE:
    case ENFILE: return "raise the limit on open files (`ulimit -n`)";
    default: return "delete it";
  }
}

}  // namespace

Status take_lock(int fd, std::string_view name, std::chrono::milliseconds patience) {
  using namespace std::chrono_literals;
  std::chrono::microseconds waited = 0us;
  for (auto pause = 50us; ::flock(fd, LOCK_EX | LOCK_NB) != 0; pause = std::min(2 * pause, 4000us)) {
    if (errno != EWOULDBLOCK) return system_error(name);
    if (waited >= patience)
      return Error{.cause = concat(name, " is locked by another process"),
                   .remedy = "continue or end that process; `lslocks` names it",
                   .code = ETIMEDOUT};
    std::this_thread::sleep_for(pause);
    waited += pause;
  }
  return {};
}

Result<FolderLock> FolderLock::take(const std::string& folder) {
  TRY(with_state_remedy(make_folders(folder)));
  TRY_ASSIGN(UniqueFd opened, with_state_remedy(open_file(folder, O_RDONLY | O_DIRECTORY)));
  TRY(take_lock(opened.get(), folder));
  return FolderLock{std::move(opened)};
}

// Closing is not enough: a child that another thread forked meanwhile shares the lock.
FolderLock::~FolderLock() {
  if (folder_) ::flock(folder_.get(), LOCK_UN);
}

Error with_state_remedy(Error error) {
  if (error.remedy.empty()) error.remedy = state_remedy(error.code);
  return error;
}

Error unknown_format(const std::string& file) {
  return {.cause = file + " is not in a format that this gatesh knows",
          .remedy = "use the release that wrote it, or delete it"};
}

}  // namespace gatesh
