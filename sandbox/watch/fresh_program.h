// A program that the kernel has just loaded, held before its first instruction. Unlike the arguments of a
// watched call, what is seen here cannot be changed by the process that called exec: the kernel has ended its
// other threads and given it new memory and a table of descriptors of its own, so what is given here is
// shared with nobody either. Until shield(), a process that may trace it can still look in.
//
// It is made to call the kernel by putting a system call instruction over its first one, in its private copy
// of that page, and running it just that far. Such calls pass its seccomp filter and its Landlock domain like
// any other, so they can do nothing that it could not. release() restores the registers.
//
// This rests on ptrace, which ties it to one thread: call everything from the same one, and start no child
// there before await(). If that thread ends while it holds the program, the program is killed.
#pragma once

#include <sys/types.h>
#include <sys/user.h>

#include <optional>

#include "base/environment.h"
#include "base/fd.h"
#include "base/result.h"

namespace gatesh::sandbox {

class FreshProgram {
 public:
  // While the thread still waits in exec. Fails if a debugger has it.
  static Status expect(pid_t thread);
  // Once the call has been let through. ENOENT if the exec failed, and the process then carries on.
  static Result<FreshProgram> await();

  [[nodiscard]] pid_t pid() const { return pid_; }
  // The path that exec was given: for a script, the script's and not the interpreter's.
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const Strings& arguments() const { return arguments_; }
  [[nodiscard]] const Environment& environment() const { return environment_; }

  // Until its next exec, no other process in the sandbox can trace it or open its memory and descriptors.
  Status shield();
  // The other way round: it, and all that it starts, can look into no process that came before.
  Status set_apart();
  // A file in memory, which closes at the next exec.
  Status give_file(int number, std::string_view contents);
  // Wipes what is left out. What is new does not show in /proc/PID/environ.
  Status set_environment(const Environment& wanted);

  // Either of these ends the hold.
  void release();
  void exit_with(int status);

 private:
  Status read_stack();
  Status write_memory(uint64_t address, std::string_view bytes) const;
  Status set_registers(user_regs_struct registers) const;
  Status run_to_call_boundary();
  Result<long> call(long number, uint64_t first = 0, uint64_t second = 0, uint64_t third = 0);

  pid_t pid_ = 0;
  user_regs_struct registers_{};
  std::string path_;
  Strings arguments_;
  Environment environment_;
  // What the kernel left on the stack.
  std::vector<uint64_t> argument_addresses_;
  std::vector<uint64_t> variable_addresses_;
  std::vector<uint64_t> auxiliary_vector_;
  std::vector<int> held_signals_;
};

}  // namespace gatesh::sandbox
