// Which of one command's processes hold a sign-in. A program becomes a holder as it starts, if the gate has
// cleared it and the sandbox cannot have written it. Its own helpers hold the same; nothing else that it
// starts does, and nothing below that can earn one.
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
  // that the gate saw. If this fails, the exec must not go ahead.
  Status before_exec(const sandbox::Tracee& tracee, const Grant& earned, const Strings& cleared);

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
                 std::optional<Holding> earned);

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
