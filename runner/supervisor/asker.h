// A running command's questions: to the judge, and to the person for its retry.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "runner/authority/decide.h"
#include "runner/supervisor/supervisor.h"
#include "sandbox/guard/refusal.h"

namespace gatesh {

class Asker {
 public:
  // `while_waiting`: see Judge::Witness.
  Asker(Supervisor& supervisor, const RunRequest& request, std::function<bool()> while_waiting)
      : supervisor_{supervisor}, request_{request}, while_waiting_{std::move(while_waiting)} {}

  // In a live shell, the present line is the command.
  void begin_line(std::string text, const Situation& situation, const Ruling& ruling);
  void end_line() { line_.reset(); }
  [[nodiscard]] const Running& running() const;

  // `situation` is that of the process which asks.
  [[nodiscard]] Hearing hearing(const Situation& situation) const;
  // In the situation in which the command began.
  template <typename Query>
  Result<typename Query::Answer> ask(Query asked) const {
    return Hearing{.context = request_.context, .judge = supervisor_.judge, .while_waiting = while_waiting_}
        .ask(std::move(asked));
  }

  [[nodiscard]] std::vector<bool> are_in_git(const std::vector<OldVersion>& versions) const;

  // Records a refusal, and returns what to say after it: how to approve, or nothing if that would not help.
  [[nodiscard]] std::string offer(const Refused& refused) const;
  [[nodiscard]] std::string offer_host(const HostGrant& host) const;
  [[nodiscard]] std::string offer_paths(std::span<const sandbox::Refusal> refusals) const;

 private:
  Supervisor& supervisor_;
  const RunRequest& request_;
  std::function<bool()> while_waiting_;
  mutable std::optional<Running> command_;  // made on first use
  std::optional<Running> line_;
};

}  // namespace gatesh
