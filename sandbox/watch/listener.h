// The supervisor's end of one command's filter: watched calls arrive here and wait for an answer.
#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <string_view>

#include "base/fd.h"
#include "base/result.h"
#include "sandbox/kernel/filter.h"

namespace gatesh::sandbox {

struct Notification {
  uint64_t id = 0;
  pid_t thread = 0;
  WatchedCall call = WatchedCall::open;
  std::array<uint64_t, 6> arguments{};
  bool is_32_bit = false;
};

struct CallResponse {
  // The kernel carries the call out, reading its arguments afresh: a hostile program can change them.
  static CallResponse proceed() { return {.proceeds = true}; }
  static CallResponse refuse(int error) { return {.error = error}; }
  // The supervisor has done it, and the call returns 0.
  static CallResponse done() { return {}; }
  // The call returns 0, or a copy of `file`, though it was not carried out. `why` is static text, which the
  // command is told when it ends.
  static CallResponse pretended(std::string_view why, UniqueFd file = {}, bool close_on_exec = false) {
    return {.file = std::move(file), .close_on_exec = close_on_exec, .pretence = why};
  }
  // The call returns a copy of this descriptor.
  static CallResponse opened(UniqueFd file, bool close_on_exec) {
    return {.file = std::move(file), .close_on_exec = close_on_exec};
  }

  // This descriptor takes the place of one of the tracee's, and the call returns 0.
  static CallResponse replaced(int number, UniqueFd file, bool close_on_exec) {
    return {
        .file = std::move(file), .close_on_exec = close_on_exec, .number = number, .returns_number = false};
  }

  bool proceeds = false;
  int error = 0;
  UniqueFd file;
  bool close_on_exec = false;
  int number = -1;  // for `file`; otherwise the lowest that is free
  bool returns_number = true;
  std::string_view pretence;
};

class Listener {
 public:
  Listener() = default;
  explicit Listener(UniqueFd fd);

  // Waits for a call. ENOENT if a signal took the caller away first, or if no process has the filter any
  // more.
  Result<Notification> receive() const;
  void answer(const Notification& notification, const CallResponse& answer) const;
  // Whether the caller still waits, so that its pid is still its own.
  [[nodiscard]] bool is_waiting(const Notification& notification) const;

  // Whether any process still has the filter.
  [[nodiscard]] bool has_callers() const;

  [[nodiscard]] int fd() const { return fd_.get(); }

 private:
  UniqueFd fd_;
};

}  // namespace gatesh::sandbox
