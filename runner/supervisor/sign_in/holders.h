// Which of one command's processes hold a sign-in. A program becomes a holder as it starts, if the gate has
// cleared it and the sandbox cannot have written it. Its own helpers hold the same; nothing else that it
// starts does, and nothing below that can earn one.
//
// Why a secret reaches no other program. The gate clears an exec by reading the tracee's memory, which
// another thread can rewrite before the kernel reads it. So clearing gives nothing. It only makes us attach
// with ptrace while the call still waits, so that the kernel stops the process again once the new program is
// loaded and before any of it has run. By then its other threads are gone and its memory is new, so the path,
// arguments and environment that we read are the ones that it will use, and everything is decided again from
// those:
//  - neither the file, nor its interpreter, nor a folder on the way is one that commands can write
//  (is_trusted);
//  - the words are those that were cleared (is_as_cleared);
//  - the command changed no variable that loads code (find_hijack).
// Only then is it shielded from tracing and given the secret, in its own memory and in descriptors that close
// at its next exec. That next exec, and those of its forks, are held in the same way, and take the variables
// back unless the new program is the tool's own helper. Descent from a holder is marked in a resource limit,
// which is inherited and cannot be raised, so a hook that orphans itself is still known, and earns nothing.
//
// Each failure falls on the safe side. A process that a debugger has cannot be attached, so it gets no
// secret, and if it holds one already its exec is refused. If our thread gives up or dies while it holds a
// process, the kernel kills that process (PTRACE_O_EXITKILL).
//
// What this does not stop: a job in the same Landlock domain can open the program's memory in the instant
// between the exec and the shield, and at any time in the tier without namespaces, which has no shield. And a
// genuine tool can be told to print its token. docs/internals/threat-model.md lists these limits.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "base/traffic.h"
#include "runner/settings/context.h"
#include "sandbox/view/view.h"
#include "sandbox/watch/fresh_program.h"
#include "sandbox/watch/tracee.h"

namespace gatesh::sign_in {

// A held program can outlast its command's session, so the threads that hold them share this.
class Holders : public std::enable_shared_from_this<Holders> {
 public:
  // Both are called from any thread.
  struct NetworkHooks {
    std::function<bool(const std::string& host, uint16_t port)> may_reach;
    std::function<void(Traffic)> count;
  };

  Holders(Context context, const sandbox::View& view, NetworkHooks network);

  // False in an install script, at any depth.
  [[nodiscard]] bool can_earn_hosts(const sandbox::Tracee& tracee);

  // Call for each exec that is about to be let through, with what the gate says it has earned, and the words
  // that the gate saw. It also gets the `detour`'s variables. If this fails, the exec must not go ahead.
  Status before_exec(const sandbox::Tracee& tracee, const Grant& earned, const Strings& cleared,
                     const Environment& detour);

  // What the tracee's process holds, if anything.
  [[nodiscard]] std::optional<SignIn> held_by(const sandbox::Tracee& tracee);

  void explain(const std::string& note);
  // When the command has ended: why some program went without.
  [[nodiscard]] Strings conclude();

 private:
  struct Holding {
    SignIn sign_in;
    bool installs = false;
    Strings cleared;  // until the program that earned it has been seen to start
  };
  struct Holder {
    Holding holding;
    UniqueFd process;  // tells whether the pid is still its own
  };
  // The holder that is about to exec, or whose fork is.
  struct Origin {
    Holding holding;
    std::string program;
    bool is_same_process = false;
  };

  [[nodiscard]] std::optional<Holding> holding_of(pid_t process);
  [[nodiscard]] std::optional<Origin> origin_of(const sandbox::Tracee& tracee);
  [[nodiscard]] bool is_as_cleared(const sandbox::FreshProgram& program, const Strings& words) const;
  [[nodiscard]] bool is_trusted(const sandbox::FreshProgram& program) const;
  [[nodiscard]] std::optional<Holding> choose_holding(const sandbox::FreshProgram& program,
                                                      const std::optional<Origin>& origin,
                                                      std::optional<Holding> earned);
  [[nodiscard]] bool finish_through_broker(sandbox::FreshProgram& program, const SignIn& sign_in,
                                           const std::optional<Origin>& origin);
  Status receive(sandbox::FreshProgram& program, const std::optional<Origin>& origin,
                 std::optional<Holding> earned, const Environment& detour);

  const Context context_;
  const Strings writable_;
  const UniqueFd view_root_;
  const NetworkHooks network_;

  std::mutex mutex_;
  std::map<pid_t, Holder> holders_;
  std::vector<SignIn> handed_;
  Strings notes_;
};

}  // namespace gatesh::sign_in
