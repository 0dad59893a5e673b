// A sandboxed thread that waits in a watched call, as the supervisor can see it. Errors carry the errno
// that the call should fail with.
#pragma once

#include <fcntl.h>
#include <sys/types.h>

#include <cstdint>
#include <string>

#include "base/result.h"
#include "sandbox/watch/listener.h"

namespace gatesh::sandbox {

enum class LastLink { follow, keep };

struct ResolvedPath {
  // Clean and real, as the sandbox spells it. Empty for what has no path, such as a pipe.
  std::string path;
  // Set when the path led to one of the tracee's own descriptors, as /dev/stderr does.
  int descriptor = -1;
};

class Tracee {
 public:
  // `view_root` is the root of the command's view. Unless `may_have_own_root`, it is the tracee's too.
  Tracee(pid_t thread, int view_root, bool may_have_own_root)
      : thread_{thread}, view_root_{view_root}, may_have_own_root_{may_have_own_root} {}
  Tracee(const Listener& listener, const Notification& call, int view_root, bool may_have_own_root)
      : Tracee{call.thread, view_root, may_have_own_root} {
    listener_ = &listener;
    call_ = &call;
  }

  // A caller can be killed, and its pid given to another process. If it still waits, all that was learnt
  // through the pid until now was its own. Call between learning and acting on its behalf.
  Status confirm() const;
  // These confirm by themselves. For the first two, see kernel/descriptors.h.
  Result<UniqueFd> borrow(int descriptor) const;
  bool write(int descriptor, std::string_view text) const;
  Status write_bytes(uint64_t address, std::string_view bytes) const;

  Result<std::string> read_bytes(uint64_t address, size_t count) const;
  Result<std::string> read_text(uint64_t address, size_t limit) const;

  // Where the path leads from the tracee's descriptor `folder`, as far as it exists.
  Result<ResolvedPath> resolve(int folder, const std::string& path, LastLink last_link) const;

  // The path of the program that it runs.
  [[nodiscard]] std::string program() const;
  // "/proc/TID/" and the name.
  [[nodiscard]] std::string proc_path(std::string_view name) const;
  [[nodiscard]] pid_t thread() const { return thread_; }
  [[nodiscard]] int view_root() const { return view_root_; }

 private:
  Result<std::string> link_in_proc(std::string_view name) const;
  // Empty for what is no symlink.
  Result<std::string> link_at(const std::string& path) const;
  Result<ResolvedPath> walk(const std::string& root, std::string start, std::string rest,
                            LastLink last_link) const;

  pid_t thread_;
  int view_root_;
  bool may_have_own_root_;
  // Neither is set for a process that we trace, whose pid cannot change hands.
  const Listener* listener_ = nullptr;
  const Notification* call_ = nullptr;
};

}  // namespace gatesh::sandbox
